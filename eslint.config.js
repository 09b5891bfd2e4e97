import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

// A layer imports only from the layers before it.
const layers = [
  'workflow',
  'machine',
  'artifact',
  'project',
  'store',
  'system',
  'operations',
  'hosts',
  'mcp',
  'board',
  'commands',
];
const pure = ['workflow', 'machine', 'artifact'];

const layerRules = layers.map((layer, position) => {
  const below = layers.slice(position + 1).join('|');
  const patterns = [
    ...(below ? [{ regex: `^(\\.\\./)+(${below})/`, message: `${layer}/ imports only from earlier layers.` }] : []),
    ...(pure.includes(layer)
      ? [{ regex: '^(node:(?!vm$|crypto$)|fs-extra)', message: `${layer}/ is pure: no files or processes.` }]
      : []),
  ];
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-syntax': [
        'error',
        ...(below
          ? [
              {
                selector: `ImportExpression[source.value=/^(\\.\\.\\u002F)+(${below})\\u002F/]`,
                message: `${layer}/ imports only from earlier layers.`,
              },
            ]
          : []),
      ],
      ...(pure.includes(layer) && {
        'no-restricted-globals': ['error', 'process', 'performance'],
        'no-restricted-properties': [
          'error',
          { object: 'Date', property: 'now' },
          { object: 'Math', property: 'random' },
        ],
      }),
    },
  };
});

export default defineConfig(
  { ignores: ['dist', 'src/generated', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.strict,
  { rules: { 'no-undef': 'off', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  {
    files: ['{src,scripts,bench}/**/*.{ts,tsx}', 'examples/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // The store's interface is asynchronous for the sake of stores that are not files.
      '@typescript-eslint/require-await': 'off',
    },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  layerRules,
);

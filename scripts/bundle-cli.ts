// The CLI as scripts with their dependencies inside, so that V8 can cache all of each. `bin/owl.cjs` starts them.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { table } from '../src/commands/table.js';
import { lazyOclif, lazyParts, oclifRest, PARTS, patches } from './start-up.js';

/** A command reads the whole of its script, so each of these gets one that holds nothing else. */
const EVERYDAY = ['status', 'next', 'task create', 'task list', 'step show', 'step start', 'step complete', 'hook'];

/** Nearly every artifact has front matter. */
const NEEDS: Record<string, string> = { 'step.complete': 'yaml' };

/** Large packages that few commands use. */
const OUTSIDE = [
  'typescript',
  '@modelcontextprotocol/*',
  '@clack/prompts',
  '@dagrejs/dagre',
  'smol-toml',
  'hono',
  '@hono/*',
  'pg-native',
  'pg-cloudflare',
];

/** Leaves out the help, the other topics, and every operation but one command's. */
function only(id: string): Plugin {
  const loader = String(table.get(id)?.load);
  if (!table.has(id)) throw new Error(`There is no command "${id}".`);
  return {
    name: 'one-command',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind, importer, path }) => {
        const isOthers = kind === 'dynamic-import' && /src[\\/]commands[\\/]/.test(importer) && !loader.includes(path);
        return isOthers ? { path, external: true } : undefined;
      });
      bundler.onLoad({ filter: /commands[\\/]table[\\/]/ }, async ({ path }) => {
        const [[name, commands]] = Object.entries((await import(pathToFileURL(path).href)) as object) as [
          [string, object],
        ];
        return id in commands ? undefined : { contents: `export const ${name} = {};` };
      });
    },
  };
}

/** `bin/owl.cjs` starts a script that has this code only where OWL_DATABASE_URL is set. */
const withoutPostgres: Plugin = {
  name: 'without-postgres',
  setup: (bundler) => bundler.onResolve({ filter: /\/postgres\// }, ({ path }) => ({ path, external: true })),
};

const bundled = new Set<string | undefined>();

async function bundle(name: string, contents: string, plugins: Plugin[] = []): Promise<string> {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    platform: 'node',
    target: 'node26',
    format: 'cjs',
    minify: true,
    supported: { 'dynamic-import': false },
    external: OUTSIDE,
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': '__meta.url', __dirname: '__filename' },
    plugins: [...plugins, ...patches],
    logLevel: 'warning',
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs))
    bundled.add(/^(?!lazy:).*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0]);
  const code = (outputFiles[0]?.text ?? '').replace(
    /[^\0-\x7f]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const prelude =
    'var module={exports:{}},__meta={get url(){return require("node:url").pathToFileURL(__filename).href}};';
  writeFileSync(
    `dist/cli.${name}.cjs`,
    `(function(require,__filename,__load){${prelude}${code}\nreturn module.exports})`,
  );
  return code;
}

const nameOf = (id: string) => id.replaceAll(' ', '.');

const cli = (name: string, ...plugins: Plugin[]) =>
  bundle(name, "export { main } from './src/commands/main.ts';", [
    ...plugins,
    lazyOclif,
    lazyParts(PARTS.filter((part) => part !== NEEDS[name])),
  ]);

const scripts = await Promise.all([
  cli('postgres'),
  cli('all', withoutPostgres),
  ...EVERYDAY.map((id) => cli(nameOf(id), only(id), withoutPostgres)),
  ...PARTS.map((name) => bundle(name, `module.exports = require('${name}');`)),
]);
const rest = [...oclifRest].sort().map((path) => `${JSON.stringify(path)}: () => require(${JSON.stringify(path)})`);
scripts.push(await bundle('oclif', `module.exports = { ${rest.join()} };`));
writeFileSync(
  'dist/cli.json',
  JSON.stringify({
    build: createHash('sha256').update(scripts.join()).digest('hex').slice(0, 16),
    commands: [...table.keys()].map(nameOf).sort((a, b) => b.length - a.length),
    everyday: EVERYDAY.map(nameOf),
  }),
);

const PREBUILDS = 'node_modules/fs-native-extensions/prebuilds';
for (const platform of readdirSync(PREBUILDS).filter((name) => !name.startsWith('ios')))
  cpSync(`${PREBUILDS}/${platform}/fs-native-extensions.node`, `dist/native/${platform}.node`);

// The licences of the packages ask that their notices go with each copy.
const notices = [...bundled, 'node_modules/preact'].sort().flatMap((folder) => {
  const licence = folder && readdirSync(folder).find((file) => /^licen[sc]e/i.test(file));
  return licence
    ? [`${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(`${folder}/${licence}`, 'utf8')}`]
    : [];
});
writeFileSync('dist/NOTICES.txt', notices.join('\n\n'));

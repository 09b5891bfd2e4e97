// Turns each schema into its TypeScript type and a validator, so that no command pays for compiling one.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import fs from 'fs-extra';
import { compile, type JSONSchema } from 'json-schema-to-typescript';
import { parse } from 'yaml';
import { ajvOptions } from '../src/artifact/ajv-options.js';
import { hashText } from '../src/hash.js';

const schemas = readdirSync('schemas').map((file) => ({
  name: file.replace('.json', ''),
  schema: JSON.parse(readFileSync(`schemas/${file}`, 'utf8')) as JSONSchema & { title: string },
}));
const ajv = new Ajv({
  schemas: schemas.map(({ schema }) => schema),
  allErrors: true,
  verbose: true,
  allowUnionTypes: true,
  strictTypes: false,
  // Counting code points would need a helper from ajv at run time.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  unicode: false,
  logger: false,
  code: { source: true },
});

/** Authors' `x-` keys would add an index signature to a type, which hides a mistyped key from the compiler. */
function withoutExtensions(file: string): JSONSchema {
  const text = readFileSync(`schemas/${basename(file)}`, 'utf8');
  return JSON.parse(text, (key, value: unknown) => (key === 'patternProperties' ? undefined : value)) as JSONSchema;
}

for (const { name, schema } of schemas) {
  const types = await compile(withoutExtensions(`${name}.json`), name, {
    $refOptions: { resolve: { file: { read: ({ url }: { url: string }) => withoutExtensions(url) } } },
    bannerComment: '',
    ignoreMinAndMaxItems: true,
  });
  fs.outputFileSync(`src/generated/${name}.ts`, types);
  const code = standalone.default(ajv, { validate: `${name}.json` });
  if (code.includes('require(')) throw new Error(`schemas/${name}.json needs ajv at run time.`);
  // Most commands that import a validator never call it, and should not build its copy of the schema.
  fs.outputFileSync(
    `src/generated/${name}-validator.js`,
    `function make(exports) {${code}return exports.validate}
let made;
export function validate(data) {
  const fits = (made ??= make({}))(data);
  validate.errors = made.errors;
  return fits;
}
validate.schemaHash = '${hashText(code)}';
`,
  );
  fs.outputFileSync(
    `src/generated/${name}-validator.d.ts`,
    `import type { Validator } from '../workflow/schema.js';
import type { ${schema.title} } from './${name}.js';
export declare const validate: Validator<${schema.title}>;
`,
  );
}

// The default workflow's front-matter schemas are compiled too. Each serves until a project edits that schema.
const readYaml = (path: string) =>
  parse(readFileSync(path, 'utf8')) as { artifacts?: Record<string, { type: string }>; front_matter?: object };
const fields = Object.values(readYaml('machines/feature/workflow.yaml').artifacts ?? {}).flatMap(({ type }) => {
  const schema = readYaml(`seeds/artifacts/${type}/artifact.yaml`).front_matter;
  return schema ? [[type, schema] as const] : [];
});
const shipped = new Ajv({ ...ajvOptions, schemas: Object.fromEntries(fields), code: { source: true, esm: true } });
fs.outputFileSync(
  'src/generated/shipped-fields.js',
  `${standalone.default(shipped, Object.fromEntries(fields.map(([type]) => [type, type])))}
export const precompiled = { ${fields.map(([type, schema]) => `${JSON.stringify(JSON.stringify(schema))}: ${type}`).join(', ')} };
`,
);
fs.outputFileSync(
  'src/generated/shipped-fields.d.ts',
  `import type { ValidateFunction } from 'ajv';
export declare const precompiled: Record<string, ValidateFunction>;
`,
);

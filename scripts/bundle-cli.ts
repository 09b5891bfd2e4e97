// The CLI as scripts with their dependencies inside, so that V8 can cache all of each. `bin/owl.cjs` starts them.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { table } from '../src/commands/table.js';
import { startUpPlugins } from './start-up.js';

/** A command reads the whole of its script, so each of these gets one that holds nothing else. */
const EVERYDAY = ['status', 'next', 'task create', 'task list', 'step show', 'step start', 'step complete', 'hook'];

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

/** Leaves out the help, and every operation but one command's. */
function only(id: string): Plugin {
  const loader = String(table.get(id)?.load);
  if (!table.has(id)) throw new Error(`There is no command "${id}".`);
  return {
    name: 'one-command',
    setup: (bundler) =>
      bundler.onResolve({ filter: /^\./ }, ({ kind, importer, path }) => {
        const isOthers = kind === 'dynamic-import' && /src[\\/]commands[\\/]/.test(importer) && !loader.includes(path);
        return isOthers ? { path, external: true } : undefined;
      }),
  };
}

/** `bin/owl.cjs` starts a script that has this code only where OWL_DATABASE_URL is set. */
const withoutPostgres: Plugin = {
  name: 'without-postgres',
  setup: (bundler) => bundler.onResolve({ filter: /\/postgres\// }, ({ path }) => ({ path, external: true })),
};

/** pg asks whether it runs on Cloudflare by making a Response, for which Node 20 loads its whole HTTP client. */
const pgOnNode: Plugin = {
  name: 'pg-on-node',
  setup: (bundler) =>
    bundler.onLoad({ filter: /[\\/]pg[\\/]lib[\\/]stream\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('if (isCloudflareRuntime())', 'if (false)'),
    })),
};

const bundled = new Set<string | undefined>();

async function bundle(name: string, plugins: Plugin[]): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/commands/main.ts'],
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    minify: true,
    supported: { 'dynamic-import': false },
    external: OUTSIDE,
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': '__url', __dirname: '__filename' },
    plugins: [...plugins, ...startUpPlugins],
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
  const prelude = 'var module={exports:{}},__url=require("node:url").pathToFileURL(__filename).href;';
  writeFileSync(`dist/cli.${name}.cjs`, `(function(require,__filename){${prelude}${code}\nreturn module.exports})`);
  return code;
}

const nameOf = (id: string) => id.replaceAll(' ', '.');

const scripts = await Promise.all([
  bundle('postgres', [pgOnNode]),
  bundle('all', [withoutPostgres]),
  ...EVERYDAY.map((id) => bundle(nameOf(id), [only(id), withoutPostgres])),
]);
writeFileSync(
  'dist/cli.json',
  JSON.stringify({
    build: createHash('sha256').update(scripts.join()).digest('hex').slice(0, 16),
    commands: [...table.keys()].map(nameOf).sort((a, b) => b.length - a.length),
    everyday: EVERYDAY.map(nameOf),
  }),
);

// The licences of the packages ask that their notices go with each copy.
const notices = [...bundled, 'node_modules/preact'].sort().flatMap((folder) => {
  const licence = folder && readdirSync(folder).find((file) => /^licen[sc]e/i.test(file));
  return licence
    ? [`${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(`${folder}/${licence}`, 'utf8')}`]
    : [];
});
writeFileSync('dist/NOTICES.txt', notices.join('\n\n'));

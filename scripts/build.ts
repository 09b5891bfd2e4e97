import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { build, type BuildOptions } from 'esbuild';
import fs from 'fs-extra';
import { startUpPlugins } from './start-up.js';

await import('./generate.js');
const { table } = await import('../src/commands/table.js');

fs.emptyDirSync('dist');
const common: BuildOptions = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };

// The library and the oclif classes share their dependencies with whoever imports them.
const entryPoints = { index: 'src/index.ts', oclif: 'src/commands/oclif.ts' };
await build({
  ...common,
  entryPoints,
  format: 'esm',
  packages: 'external',
  splitting: true,
  outdir: 'dist',
  chunkNames: 'part-[hash]',
});

// The CLI is one script with its dependencies inside, so that V8 can cache all of it.
const { outputFiles } = await build({
  ...common,
  entryPoints: ['src/commands/main.ts'],
  format: 'cjs',
  minify: true,
  supported: { 'dynamic-import': false },
  write: false,
  // Every command reads the whole bundle, so large packages that few commands use stay outside it.
  external: [
    'typescript',
    '@modelcontextprotocol/*',
    '@clack/prompts',
    '@dagrejs/dagre',
    'smol-toml',
    'hono',
    '@hono/*',
  ],
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': '__url', __dirname: '__filename' },
  plugins: startUpPlugins,
});
const code = (outputFiles[0]?.text ?? '').replace(
  /[^\0-\x7f]/g,
  (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
);
const commands = [...table.keys()].map((id) => id.replaceAll(' ', '.')).sort((a, b) => b.length - a.length);
const header = [createHash('sha256').update(code).digest('hex').slice(0, 16), ...commands].join(',');
fs.writeFileSync(
  'dist/cli.cjs',
  `//${header}\n(function(require,__filename){var module={exports:{}},__url=require("node:url").pathToFileURL(__filename).href;${code}\nreturn module.exports})`,
);

// The board's page is files of its own, which no other command reads.
await build({
  entryPoints: ['index.html', 'board.tsx', 'board.css', 'icon.svg'].map((name) => `src/board/page/${name}`),
  bundle: true,
  minify: true,
  target: ['chrome123', 'firefox120', 'safari17.5'],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/board',
  logLevel: 'warning',
});

const run = (program: string, ...args: string[]) =>
  execFileSync(process.execPath, [`node_modules/${program}`, ...args], {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, OCLIF_SKIP_NEW_VERSION_CHECK: 'true' },
  });
if (!process.argv.includes('--quick')) {
  run('typescript/bin/tsc', '--project', 'tsconfig.library.json');
  await import('./reference.js');
  fs.rmSync('oclif.manifest.json', { force: true });
  run('oclif/bin/run.js', 'manifest');
}

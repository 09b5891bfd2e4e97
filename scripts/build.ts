import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';
import fs from 'fs-extra';

await import('./generate.js');

fs.emptyDirSync('dist');

// The library and the oclif classes share their dependencies with whoever imports them.
const entryPoints = { index: 'src/index.ts', oclif: 'src/commands/oclif.ts' };
await build({
  bundle: true,
  platform: 'node',
  target: 'node26',
  logLevel: 'warning',
  entryPoints,
  format: 'esm',
  packages: 'external',
  splitting: true,
  outdir: 'dist',
  chunkNames: 'part-[hash]',
});

await import('./bundle-cli.js');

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
  run('@typescript/native/bin/tsc', '--project', 'tsconfig.library.json');
  await import('./warm-up.js');
  await import('./reference.js');
  fs.rmSync('oclif.manifest.json', { force: true });
  run('oclif/bin/run.js', 'manifest');
}

// Takes a task through the built CLI, and keeps the code caches that this leaves. With them, the first run after an
// install is as quick as any, and a command has the code for each of its usual paths, not just for the first it took.
import { execFileSync, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import type { Next } from '../src/operations/engine/outcome.js';

const home = fs.mkdtempSync(join(tmpdir(), 'owl-build-'));
const cwd = join(home, 'project');
const { PATH, SystemRoot } = process.env;
const env = { PATH, SystemRoot, HOME: home, XDG_CACHE_HOME: home, GIT_CONFIG_NOSYSTEM: '1', OWL_WARM_UP: '1' };

const bin = resolve('bin/owl.cjs');
const owl = (...args: string[]) => execFileSync(process.execPath, [bin, ...args], { cwd, env, encoding: 'utf8' });
const ask = (...args: string[]) => JSON.parse(owl(...args, '--json')) as Next;

try {
  fs.outputFileSync(join(cwd, 'main.js'), '');
  spawnSync('git', ['init'], { cwd, env });
  owl('init', '--agent', 'none');
  owl('config', 'set', 'settings.checks.test', JSON.stringify([process.execPath, '--version']));
  owl('task', 'create', 'First');
  let { bundle } = ask('task', 'create', 'Second', '--start');
  for (const step of ['brief', 'design', 'plan', 'implement']) {
    for (const { key, path } of bundle && 'outputs' in bundle ? bundle.outputs : [])
      fs.copySync(`examples/agent/${key}.md`, path);
    if (step === 'implement') fs.writeFileSync(join(cwd, 'main.js'), '// Done\n');
    if (step === 'plan') for (const command of ['status', 'step show', 'task list']) ask(...command.split(' '));
    if (ask('step', 'complete', step).action.kind === 'await_approval') owl('approve', step);
    ({ bundle } = step === 'design' ? ask('step', 'start') : ask('next', '--start'));
  }
  // The rarely used commands share one large script, and make their own caches.
  fs.copySync(join(home, 'owl'), 'dist/cache', { filter: (path) => !/[\\/]all-[^\\/]*$/.test(path) });
  for (const name of fs.readdirSync('dist/cache', { recursive: true, encoding: 'utf8' }))
    fs.chmodSync(join('dist/cache', name), fs.statSync(join('dist/cache', name)).isFile() ? 0o644 : 0o755);
  fs.chmodSync('dist/cache', 0o755);
} finally {
  fs.removeSync(home);
}

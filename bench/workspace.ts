import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';
import type { Timed } from './stopwatch.js';

const TIMEOUT_MS = 15_000;
const stopwatch = fileURLToPath(new URL('stopwatch.js', import.meta.url));

/** One tool's project, with a home of its own. */
export class Workspace {
  readonly root: string;
  readonly home: string;
  /** Built from nothing, so that NODE_EXTRA_CA_CERTS, NODE_OPTIONS and the user's settings reach no program. */
  readonly env: NodeJS.ProcessEnv;

  constructor(folder: string, env: NodeJS.ProcessEnv = {}) {
    this.root = join(folder, 'app');
    this.home = join(folder, 'home');
    this.env = { PATH: process.env.PATH, HOME: this.home, USERPROFILE: this.home, GIT_CONFIG_NOSYSTEM: '1', ...env };
    for (let file = 0; file < 20; file++) this.write(`src/part-${file}.js`, `export const part = ${file};\n`);
    // Git would otherwise pack 10,000 tasks in the background while the clock runs.
    const settings = '[gc]\nauto = 0\n[maintenance]\nauto = false\n';
    fs.outputFileSync(
      join(this.home, '.gitconfig'),
      `${settings}[user]\nname = Bench\nemail = bench@example.invalid\n`,
    );
  }

  path(path: string): string {
    return join(this.root, path);
  }

  write(path: string, text: string): void {
    fs.outputFileSync(this.path(path), text);
  }

  read(path: string): string {
    return fs.readFileSync(this.path(path), 'utf8');
  }

  /** Fails if there is nothing to remove. */
  remove(path: string): void {
    fs.rmSync(this.path(path), { recursive: true });
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  commitAll(): void {
    this.git('add', '--all');
    this.git('commit', '--quiet', '--message', 'Save');
  }

  /** Runs Node with `args`, which must succeed or run out of time. */
  node(args: string[], env?: NodeJS.ProcessEnv): Timed {
    const options = { cwd: this.root, env: { ...this.env, ...env }, encoding: 'utf8', maxBuffer: Infinity } as const;
    const run = JSON.parse(execFileSync(process.execPath, [stopwatch, `${TIMEOUT_MS}`, ...args], options)) as Timed;
    if (run.status !== 0 && !run.timedOut) throw new Error(`${args.join(' ')} failed:\n${run.stdout}${run.stderr}`);
    return run;
  }
}

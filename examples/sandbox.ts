import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { showArgv } from '../src/workflow/gate.js';

export type Command = [program: string, ...args: string[]];

/** The parts of Owl's answers that the story reads. */
interface Answer {
  task?: { id: string; status: string };
  action?: { kind: string; step_id: string | null };
  bundle?: { outputs: { path: string }[] };
  archived_to?: string;
  error?: { code: string; message: string; fix: string };
}

// The user's own hooks, signing keys and tasks must play no part.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OWL|GIT)_/.test(name))),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

/** A copy of the sample project, in git, with a bare remote beside it. */
export class Sandbox {
  readonly root: string;
  readonly remote: string;

  constructor(
    folder: string,
    private readonly command: Command,
  ) {
    this.root = join(folder, 'limiter');
    this.remote = join(folder, 'remote.git');
    fs.copySync(join(import.meta.dirname, 'limiter'), this.root);
    this.git('init', '--bare', '--initial-branch=main', this.remote);
    this.git('init', '--initial-branch=main');
    this.git('config', 'user.name', 'Example');
    this.git('config', 'user.email', 'example@example.invalid');
    this.git('add', '--all');
    this.git('commit', '--message', 'Greet users');
    this.git('remote', 'add', 'origin', this.remote);
    this.git('push', '--set-upstream', 'origin', 'main');
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Runs Owl and shows its answer in a line. Throws unless it succeeds, or is refused with the code `refusal`. */
  owl(args: string[], refusal?: string): Answer {
    const [program, ...first] = this.command;
    console.log(`  $ ${showArgv(['owl', ...args])}`);
    const run = spawnSync(program, [...first, ...args, '--json'], { cwd: this.root, env, encoding: 'utf8' });
    if (!run.stdout) throw run.error ?? new Error(run.stderr);
    const answer = JSON.parse(run.stdout) as Answer;
    const { error, action } = answer;
    if (error?.code !== refusal) throw new Error(`Expected ${refusal ?? 'success'}, and got ${run.stdout}`);
    if (error) console.log(`    refused (${error.code}): ${error.message.replace(/^.*[\\/](?=tasks[\\/])/, '')}`);
    else if (action) console.log(`    next: ${[action.kind, action.step_id].filter(Boolean).join(' ')}`);
    return answer;
  }
}

import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';
import { stringify } from 'yaml';
import { createOwl, type Owl } from '../../src/index.js';

export const bin = fileURLToPath(new URL('../../bin/owl.cjs', import.meta.url));

/** Nothing of the user's gets in: neither git's settings nor NODE_EXTRA_CA_CERTS, which doubles Node's start-up. */
export const env = {
  PATH: process.env.PATH,
  USER: 'stress',
  XDG_CACHE_HOME: fileURLToPath(new URL('../../.cache', import.meta.url)),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

/** What a scenario measured, and each way in which Owl broke its promise. */
export interface Report {
  figures: [name: string, value: string | number][];
  violations: string[];
}

export interface Run {
  status: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  ms: number;
}

export function runNode(args: string[], cwd: string, more: NodeJS.ProcessEnv = {}): Promise<Run> {
  const began = performance.now();
  const child = spawn(process.execPath, args, { cwd, env: { ...env, ...more }, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (status, signal) => resolve({ status, signal, ...output, ms: performance.now() - began }));
  });
}

export type Answer<Result> = ({ ok: true } & Result) | { ok: false; error: { code: string; message: string } };

/** A process that ends without its one line of JSON has crashed. */
export function answerOf<Result>({ stdout, stderr, signal }: Run): Answer<Result> {
  try {
    return JSON.parse(stdout) as Answer<Result>;
  } catch {
    return { ok: false, error: { code: 'crash', message: signal ?? stdout + stderr } };
  }
}

/** A project in a scratch folder. `api` sets the scene, and `run` starts the process that is on trial. */
export class Sandbox {
  readonly api: Owl;

  constructor(
    readonly root: string,
    more: NodeJS.ProcessEnv = {},
  ) {
    this.api = createOwl({ cwd: root, env: { ...env, ...more } });
  }

  static async create(root: string): Promise<Sandbox> {
    const made = new Sandbox(root);
    fs.ensureDirSync(root);
    made.git('init', '--quiet', '--initial-branch=main');
    await made.api.init();
    made.commit();
    return made;
  }

  run(args: string[], { node = [], env }: { node?: string[]; env?: NodeJS.ProcessEnv } = {}): Promise<Run> {
    return runNode([...node, bin, ...args, '--json'], this.root, env);
  }

  git(...args: string[]): string {
    const settings = ['user.name=Stress', 'user.email=stress@example.invalid', 'gc.auto=0'].flatMap((pair) => [
      '-c',
      pair,
    ]);
    return execFileSync('git', [...settings, ...args], { cwd: this.root, env, encoding: 'utf8', stdio: 'pipe' });
  }

  commit(): void {
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', 'Save');
  }

  /** Registers a workflow whose steps each follow the one before. */
  async workflow(id: string, steps: ({ id: string } & Record<string, unknown>)[], rest: object = {}): Promise<void> {
    const filled = steps.map((step, at) => ({
      session_type: 'execution',
      requires: steps.slice(0, at).map((earlier) => earlier.id),
      ...step,
    }));
    await this.api.newWorkflow({ id, body: stringify({ id, ...rest, steps: filled }) });
  }

  /** Registers `job`, which has one step, and `family`, which waits for its children and then archives them. */
  async smallWorkflows(): Promise<void> {
    await this.workflow('job', [{ id: 'work' }]);
    const steps = [
      { id: 'gather', requires_children: true },
      { id: 'archive', action: 'archive' },
    ];
    await this.workflow('family', steps, { kind: 'composite_task' });
  }

  async task(title: string, workflow: string, parent?: string): Promise<string> {
    const made = await (parent
      ? this.api.createChild({ parent, title, workflow })
      : this.api.createTask({ title, workflow }));
    if (!('task' in made)) throw new Error(`"${title}" was not created.`);
    return made.task.id;
  }

  /** What doctor finds, if anything. */
  complaint(): Promise<string | undefined> {
    return this.api.doctor().then(
      () => undefined,
      (error: unknown) => `doctor says: ${(error as Error).message}`,
    );
  }
}

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'owl-stress-')));
  try {
    return await work(folder);
  } finally {
    // Git may still be at work for a process that was killed.
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

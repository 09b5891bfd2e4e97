// A real project in a scratch folder, driven through the built CLI (`owl`) or in process (`api`).
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { createOwl } from '../../src/index.js';
import { Session } from '../../src/operations/session.js';
import { loadPostgres } from '../../src/store/open.js';
import { databaseUrl, sql } from './database.js';
import { samples } from './samples.js';

export const repositoryRoot = fileURLToPath(new URL('../..', import.meta.url));
export const bin = join(repositoryRoot, 'bin/owl.cjs');

export { databaseUrl };

/** A folder that is removed when the test ends. */
export function scratch(prefix = 'owl-test-') {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** An argv that runs a line of JavaScript, for use as a check. */
export const node = (code) => [process.execPath, '-e', code];

export class Project {
  constructor(root, home = scratch('owl-home-')) {
    this.root = root;
    this.home = home;
    this.env = {
      PATH: process.env.PATH,
      HOME: home,
      USER: 'tester',
      XDG_CACHE_HOME: join(repositoryRoot, '.cache'),
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      ...(databaseUrl && { OWL_DATABASE_URL: databaseUrl }),
    };
    this.api = createOwl({ cwd: root, env: this.env });
  }

  /** Runs the CLI as typed. */
  run(args, { cwd = this.root, env, input = '' } = {}) {
    return spawnSync(process.execPath, [bin, ...args], {
      cwd,
      env: { ...this.env, ...env },
      input,
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
  }

  /** Runs the CLI with --json, and adds the exit code to its result. A last argument that is an object holds options for `run`. */
  owl(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return parsed(this.run([...args, '--json'], options));
  }

  /** As `owl`, for a command that must succeed. */
  ok(...args) {
    const result = this.owl(...args);
    if (!result.ok) throw new Error(`owl ${args.join(' ')}: ${JSON.stringify(result.error)}`);
    return result;
  }

  /** As `owl`, without waiting. The promise has the process as `child`. */
  start(...args) {
    const { cwd = this.root, env } = typeof args.at(-1) === 'object' ? args.pop() : {};
    const child = spawn(process.execPath, [bin, ...args, '--json'], {
      cwd,
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = new Promise((resolve) => child.on('close', (status, signal) => resolve({ status, signal })));
    return Object.assign(
      ended.then(({ status, signal }) => (signal ? { signal } : parsed({ ...output, status }))),
      { child },
    );
  }

  path(...parts) {
    return join(this.root, ...parts);
  }

  write(path, text) {
    fs.outputFileSync(this.path(path), text);
  }

  read(path) {
    return fs.readFileSync(this.path(path), 'utf8');
  }

  exists(path) {
    return fs.existsSync(this.path(path));
  }

  git(...args) {
    return execFileSync('git', args, {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
    }).trimEnd();
  }

  /** Gives the repository an author of its own, so that no user's config is needed. */
  identify() {
    this.git('config', 'user.name', 'Tester');
    this.git('config', 'user.email', 'tester@example.invalid');
  }

  commitAll(message = 'Save') {
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
  }

  /** Adds a bare remote with the present branch on it, and returns its folder. */
  addRemote() {
    const remote = scratch('owl-remote-');
    this.git('init', '--quiet', '--bare', '--initial-branch=main', remote);
    this.git('remote', 'add', 'origin', remote);
    this.git('push', '--quiet', '--set-upstream', 'origin', 'HEAD');
    return remote;
  }

  /** Commits and pushes all that there is, and clones it, as another machine would. */
  clone() {
    const remote = this.git('remote') ? this.git('remote', 'get-url', 'origin') : this.addRemote();
    if (this.git('status', '--porcelain')) this.commitAll();
    this.git('push', '--quiet');
    const other = new Project(join(scratch(), 'clone'));
    this.git('clone', '--quiet', remote, other.root);
    other.identify();
    Object.assign(other.env, this.env, { HOME: other.home });
    return other;
  }

  /** Registers a workflow. Its steps are executions, each after the one before, unless they say otherwise. */
  async workflow(steps, { id = 'flow', ...rest } = {}) {
    const filled = steps.map((step, at) => ({
      session_type: 'execution',
      ...(at > 0 && { requires: [steps[at - 1].id] }),
      ...step,
    }));
    await this.api.newWorkflow({ id, body: stringify({ id, ...rest, steps: filled }), force: true });
    return id;
  }

  /** Registers a workflow, creates a task on it, and returns the task's id. */
  async task(steps, workflow = {}, input = {}) {
    return (await this.api.createTask({ title: 'A task', workflow: await this.workflow(steps, workflow), ...input }))
      .task.id;
  }

  /** Writes an artifact where Owl says it goes. The default text is a valid one of a shipped type. */
  async artifact(task, key, text = samples[key]) {
    const { path } = (await this.api.resolveArtifact({ task, artifact: key })).artifact;
    fs.outputFileSync(path, text);
    return path;
  }

  /** The project's key in the database, if it keeps its tasks there. */
  get key() {
    const { project: own, settings } = new Session({ cwd: this.root }, false).project.config;
    return settings.storage.backend === 'postgres' ? own.key : undefined;
  }

  /** A query on the project's database, in which `$1` is its key. */
  sql(text, ...values) {
    return sql(text, [this.key, ...values], this.env.OWL_DATABASE_URL);
  }

  /** The store, as one call of an operation has it. */
  async store() {
    if (this.key) await loadPostgres();
    return new Session({ cwd: this.root, env: this.env }, false).store;
  }

  /** Where the files of a task that is not archived are, from the project's root. */
  folder(task) {
    return `${this.key ? '.owl/copies' : 'tasks'}/${task}`;
  }

  /** A task's `record` and `events`, as they are stored. */
  async stored(task) {
    return (await this.store()).history(task);
  }

  /** Edits the text of a task's record behind Owl's back. */
  async damage(task, edit = () => 'garbage') {
    const file = `tasks/${task}/task.yaml`;
    if (!this.key) return this.write(file, edit(this.read(file)));
    const [{ record }] = await this.sql('SELECT record FROM owl_tasks WHERE project = $1 AND id = $2', task);
    await this.sql('UPDATE owl_tasks SET record = $3 WHERE project = $1 AND id = $2', task, edit(record));
  }

  /** Ends a claim's time without waiting for it. */
  async expire(task) {
    const file = `${this.exists('.git') ? '.git/owl' : '.owl/local'}/claims/${task}.json`;
    const expires_at = '2020-01-01T00:00:00.000Z';
    if (!this.key) return this.write(file, JSON.stringify({ ...JSON.parse(this.read(file)), expires_at }));
    await this.sql('UPDATE owl_tasks SET claimed_until = $3 WHERE project = $1 AND id = $2', task, expires_at);
  }

  /** Each step's status, by its id. */
  async steps(task) {
    return Object.fromEntries((await this.api.status({ task })).steps.map(({ id, status }) => [id, status]));
  }

  /** Follows the cards as an agent and a person would, until `until` is on the card or nothing more can be done. */
  async drive(task, { until, work = {} } = {}) {
    for (;;) {
      const { action } = await this.api.next({ task });
      const target = { task: action.task_id, step: action.step_id };
      if (action.step_id === until) return action;
      if (action.kind === 'await_approval') await this.api.approve(target);
      else if (action.kind !== 'dispatch_step') return action;
      else if (!action.step_id) await this.api.promote({ task: action.task_id });
      else {
        const { bundle } = await this.api.next({ task: action.task_id, start: true });
        for (const { key, path } of bundle.outputs)
          fs.outputFileSync(path, `${samples[key] ?? '# Notes\n\nSome.\n'}\nRound ${++rounds}.\n`);
        await work[action.step_id]?.({ ...target, bundle });
        await this.api.completeStep(target);
      }
    }
  }
}

let rounds = 0;

function parsed({ stdout, stderr, status }) {
  if (stderr || stdout.indexOf('\n') !== stdout.length - 1)
    throw new Error(`Expected one line of JSON, and got:\n${stdout}\n${stderr}`);
  return { ...JSON.parse(stdout), exit: status };
}

/** A project after `owl init`, in a git repository with one commit unless `git` is false. Its test check passes. */
export async function project({
  git = true,
  files = { 'README.md': '# Sample\n' },
  check = ['git', '--version'],
  folder = 'app',
  backend = databaseUrl ? 'postgres' : 'filesystem',
} = {}) {
  const made = new Project(join(scratch(), folder));
  fs.ensureDirSync(made.root);
  for (const [path, text] of Object.entries(files)) made.write(path, text);
  if (git) {
    made.git('init', '--quiet', '--initial-branch=main');
    made.identify();
    made.commitAll('Begin');
  }
  await made.api.init();
  if (backend !== 'filesystem') await made.api.setConfig({ key: 'settings.storage.backend', value: backend });
  if (check) await made.api.setConfig({ key: 'settings.checks.test', value: JSON.stringify(check) });
  return made;
}

/** The error with which a call is refused. */
export async function refusal(call) {
  const result = await call.catch((error) => error);
  if (!(result instanceof Error)) throw new Error(`Expected a refusal, and got ${JSON.stringify(result)}`);
  return result;
}

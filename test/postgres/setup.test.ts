import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { listed } from '../family/fixtures.js';
import { databaseUrl } from '../support/database.js';
import { project, refusal, repositoryRoot } from '../support/project.js';
import { create, projectAt } from './fixtures.js';

const BACKEND = 'settings.storage.backend';
const NAMES_A_FILE = /task\.yaml|events\.jsonl|\.owl\/machines|from git/;

describe('a project on files', () => {
  /** Whether a process has compiled any of the store or of its driver, by the text of every script that V8 saw. */
  async function loadsPostgres(backend, args, env) {
    const p = await project({ git: false, backend });
    await p.api.createTask({ title: 'A task' });
    p.write(
      'watch.cjs',
      `process.on('exit', () => {
        const session = new (require('node:inspector').Session)(), ids = [];
        session.connect();
        session.on('Debugger.scriptParsed', ({ params }) => /^node:|watch/.test(params.url) || ids.push(params.scriptId));
        session.post('Debugger.enable');
        let found = false;
        for (const scriptId of ids)
          session.post('Debugger.getScriptSource', { scriptId }, (_, { scriptSource = '' } = {}) => (found ||= /pg_advisory_xact_lock|SCRAM-SHA/.test(scriptSource)));
        require('node:fs').writeFileSync('found', String(found));
      });`,
    );
    const options = { cwd: p.root, env: { ...p.env, ...env }, encoding: 'utf8' };
    expect(spawnSync(process.execPath, ['--require', p.path('watch.cjs'), ...args], options)).toMatchObject({
      status: 0,
    });
    return JSON.parse(p.read('found'));
  }

  it('loads no PostgreSQL code through the CLI', async () => {
    const owl = join(repositoryRoot, 'bin/owl.cjs');
    for (const command of ['status', 'doctor'])
      expect(await loadsPostgres('filesystem', [owl, command], { OWL_DATABASE_URL: undefined })).toBe(false);
    expect(await loadsPostgres('postgres', [owl, 'status'])).toBe(true);
  });

  it('loads none through the library, even where OWL_DATABASE_URL is set', async () => {
    const library = JSON.stringify(join(repositoryRoot, 'dist/index.js'));
    const args = ['--input-type=module', '-e', `await (await import(${library})).createOwl().next({ start: true })`];
    expect([await loadsPostgres('filesystem', args), await loadsPostgres('postgres', args)]).toEqual([false, true]);
  });
});

describe('config set', () => {
  it.each([
    ['filesystem', BACKEND, 'postgres', 'owl store move --to postgres'],
    ['postgres', BACKEND, 'filesystem', 'owl store move --to filesystem'],
    ['postgres', BACKEND, 'null', 'owl store move --to filesystem'],
    ['postgres', 'settings.storage', '{}', 'owl store move --to filesystem'],
    ['postgres', 'project.key', 'another-key-than-before', 'Leave it as it is.'],
  ])('on %s refuses to hide tasks by setting %s to %s', async (backend, key, value, fix) => {
    const p = await project({ git: false, backend });
    const { id } = (await p.api.createTask({ title: 'A task' })).task;
    expect(await refusal(p.api.setConfig({ key, value }))).toMatchObject({ code: 'config_invalid', fix });
    expect(await listed(p)).toEqual([id]);
  });

  it('takes back a switch that was made by mistake, with no database at hand', async () => {
    const p = await project({ git: false });
    const without = { env: { OWL_DATABASE_URL: undefined } };
    expect(p.owl('task', 'list', without).error.code).toBe('store_refused');
    p.ok('config', 'set', BACKEND, 'filesystem', without);
    expect(p.ok('task', 'list', without).tasks).toEqual([]);
  });

  it('does not let a fresh clone with no URL leave the database that the others use', async () => {
    const p = await project();
    await p.task([{ id: 'a' }]);
    const { error } = p.clone().owl('config', 'set', BACKEND, 'filesystem', { env: { OWL_DATABASE_URL: undefined } });
    expect(error?.code).toBe('store_refused');
  });

  it('does not leave a database that this checkout has used, merely because its URL is not set', async () => {
    const p = await projectAt(databaseUrl);
    const task = await create(p);
    const { error } = p.owl('config', 'set', BACKEND, 'filesystem', { env: { OWL_DATABASE_URL: undefined } });
    expect([error?.code, await listed(p)]).toEqual(['store_refused', [task]]);
  });
});

describe('doctor', () => {
  async function begun() {
    const p = await projectAt(databaseUrl);
    const task = await create(p);
    await p.api.completeStep({ task, step: 'a' });
    await p.api.startStep({ task, step: 'b' });
    const complaint = (...args) => {
      const { message, fix } = p.owl(...args).error;
      expect(`${message} ${fix}`).not.toMatch(NAMES_A_FILE);
      return `${message} ${fix}`;
    };
    return { p, task, complaint };
  }

  it('rebuilds a damaged record, pins a lost workflow again, and ends a dead claim', async () => {
    const { p, task, complaint } = await begun();
    await p.api.claimTask({ task });
    await p.expire(task);
    await p.damage(task);
    expect(complaint('status', task)).toContain('owl doctor --fix');
    expect(p.ok('doctor', '--fix').fixed.map(({ code }) => code)).toEqual(['task_damaged', 'dead_claim']);
    await p.sql('DELETE FROM owl_pins WHERE project = $1');
    for (const command of ['status', 'doctor']) expect(complaint(command)).toContain('pinned workflow');
    expect(p.ok('doctor', '--fix').fixed).toHaveLength(1);
    expect(p.ok('step', 'complete', task, 'b').action.kind).toBe('done');
    expect(p.ok('replay', task, '--verify').verified).toBe(true);
  });

  it('keeps a record whose log has an unreadable event, and gives a way out that works', async () => {
    const { p, task, complaint } = await begun();
    await p.sql("UPDATE owl_events SET body = '{' WHERE project = $1 AND seq = 2");
    const advice = complaint('doctor', '--fix');
    expect(await p.steps(task)).toEqual({ a: 'done', b: 'running' });
    await p.sql(`${/UPDATE [^;]+/.exec(advice)[0]} AND project = $1`);
    p.ok('doctor', '--fix');
    expect(await p.steps(task)).toEqual({ a: 'ready', b: 'pending' });
  });

  it.each([
    [/backend: postgres/, 'backend: filesystem'],
    [/key: \w+/, 'key: another'],
  ])('notices that an edit of %s has hidden the tasks', async (setting, edit) => {
    const { p, complaint } = await begun();
    p.write('.owl/config.yaml', p.read('.owl/config.yaml').replace(setting, edit));
    expect(complaint('doctor')).toContain('Restore settings.storage.backend and project.key');
  });

  it('copies no task to the checkout', async () => {
    const p = await project();
    const task = await p.task([{ id: 'a' }]);
    const other = p.clone();
    await other.api.doctor();
    expect(other.exists(`.owl/copies/${task}`)).toBe(false);
  });

  it('points to a backup for what cannot be replayed', async () => {
    const { p, complaint } = await begun();
    await p.sql('DELETE FROM owl_pins WHERE project = $1');
    await p.workflow([{ id: 'other' }]);
    expect(complaint('doctor', '--fix')).toContain('backup');
    await p.sql('DELETE FROM owl_events WHERE project = $1 AND seq = 1');
    expect(complaint('doctor', '--fix')).toContain('backup');
  });
});

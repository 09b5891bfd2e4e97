// Moves beside other commands and other machines, and moves that are cut short.
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { Session } from '../../src/operations/session.js';
import { sql } from '../support/database.js';
import { project, refusal } from '../support/project.js';
import {
  ARTIFACTS,
  backendOf,
  bytesIn,
  editBackend,
  keyOf,
  moveIn,
  moveOut,
  onFiles,
  STEPS,
  titlesOf,
} from './move-support.js';

const create = async (p, title) => (await p.api.createTask({ title, workflow: 'flow' })).task.id;

/** Does something in the middle of a move, once the first tasks are copied. */
function midway(work) {
  let isDone = false;
  return { onProgress: () => isDone || ((isDone = true), work()) };
}

test('A command that read the config before a move cannot write into the files after it.', async () => {
  const p = await onFiles();
  const task = await p.task(STEPS, ARTIFACTS);
  const { store } = new Session({ cwd: p.root, env: p.env }, false);
  let waiting;
  await moveIn(
    p,
    {},
    midway(() => (waiting = refusal(create(p, 'Late')))),
  );
  expect((await waiting).code).toBe('busy');
  expect((await refusal(store.saveReport(task, 'write', 'Late.'))).code).toBe('busy');
  expect((await refusal(store.changeClaim(task, () => undefined))).code).toBe('busy');
  expect(await p.api.doctor()).toMatchObject({ problems: [] });
});

test('A file that is edited during a move stops it, and the next move takes the edit along.', async () => {
  const p = await onFiles();
  const task = await p.task(STEPS, ARTIFACTS);
  const edit = (folder) => midway(() => p.write(`${folder}/${task}/brief.md`, `In ${folder}.\n`));
  expect((await refusal(moveIn(p, {}, edit('tasks')))).code).toBe('busy');
  await moveIn(p);
  expect((await p.api.readArtifact({ task, artifact: 'brief' })).body).toBe('In tasks.\n');
  expect((await refusal(moveOut(p, {}, edit('.owl/copies')))).code).toBe('busy');
  await moveOut(p);
  expect(p.read(`tasks/${task}/brief.md`)).toBe('In .owl/copies.\n');
});

test('Each change that another machine makes during a move out is either in the files or refused.', async () => {
  const p = await project();
  await p.task(STEPS, ARTIFACTS);
  const other = p.clone();
  const made = ['A task'];
  const writers = [1, 2].map(async (writer) => {
    for (let turn = 0; ; turn++) {
      const title = `Task ${writer}.${turn}`;
      const error = await create(other, title).then(
        () => void made.push(title),
        (fault) => fault,
      );
      if (error) return error.code;
    }
  });
  while (made.length < 5) await setTimeout(10);
  await moveOut(p);
  expect(await Promise.all(writers)).toEqual(['store_moved', 'store_moved']);
  expect(await titlesOf(p)).toEqual(made.sort());
  expect((await refusal(titlesOf(other))).fix).toContain('git pull');
  expect((await refusal(moveOut(other))).code).toBe('store_moved');
  expect((await refusal(moveIn(other))).code).toBe('move_failed');
  p.clone();
  other.git('pull', '--quiet');
  expect(await titlesOf(other)).toEqual(made);
});

test('A second clone that moves in adds its own work, and undoes none of what the database has.', async () => {
  const p = await onFiles();
  const [behind, ahead] = [await p.task(STEPS, ARTIFACTS), await create(p, 'Ahead')];
  await p.artifact(behind, 'brief', 'Old draft.\n');
  const second = p.clone();
  await moveIn(p);
  await p.drive(behind, { until: 'build' });
  await second.drive(ahead, { until: 'build' });
  await create(second, 'New');
  const { set_aside } = await moveIn(second);
  expect(set_aside.map((path) => fs.readFileSync(path, 'utf8'))).toEqual(['Old draft.\n']);
  expect(await titlesOf(p)).toEqual(['A task', 'Ahead', 'New']);
  for (const task of [behind, ahead]) expect((await p.steps(task)).write).toBe('done');
});

test('A task that has gone on in both stores is refused by name, until its folder is taken away.', async () => {
  const p = await onFiles();
  const task = await p.task(STEPS, ARTIFACTS);
  const second = p.clone();
  await moveIn(p);
  await p.api.updateTask({ task, title: 'Ours' });
  await second.api.updateTask({ task, title: 'Theirs' });
  expect(await refusal(moveIn(second))).toMatchObject({ code: 'move_failed', details: { task_id: task } });
  expect([await titlesOf(p), await titlesOf(second)]).toEqual([['Ours'], ['Theirs']]);
  fs.rmSync(second.path('tasks', task), { recursive: true });
  await moveIn(second);
  expect(await titlesOf(second)).toEqual(['Ours']);
});

test('A config that was edited by hand hides tasks, which doctor notices and a move brings over.', async () => {
  const p = await onFiles();
  await p.api.setConfig({ key: 'settings.storage.backend', value: 'filesystem' });
  await p.task(STEPS, ARTIFACTS);
  editBackend(p, 'filesystem', 'postgres');
  await create(p, 'In the database');
  expect(await refusal(p.api.doctor())).toMatchObject({
    fix: 'owl store move --to postgres',
    details: { problems: [{ code: 'hidden_tasks' }] },
  });
  await moveIn(p);
  expect(await titlesOf(p)).toEqual(['A task', 'In the database']);
  editBackend(p, 'postgres', 'filesystem');
  await create(p, 'In files');
  await moveOut(p);
  expect(await titlesOf(p)).toEqual(['A task', 'In files', 'In the database']);
});

test('When the result of a move out is lost, --force takes up what the database has kept.', async () => {
  const p = await project();
  await p.task(STEPS, ARTIFACTS);
  const [one, other] = [p.clone(), p.clone()];
  await moveOut(p);
  await moveOut(one, { force: true });
  await moveIn(other, { force: true });
  expect([await titlesOf(one), await titlesOf(other)]).toEqual([['A task'], ['A task']]);
});

test.each([
  ['postgres', onFiles, 'filesystem'],
  ['filesystem', project, 'postgres'],
])('A move to %s that loses its connection leaves the project on its store, and a repeat ends it.', async (...row) => {
  const [to, make, from] = row;
  const p = await make();
  await p.task(STEPS, ARTIFACTS);
  const name = `move-${await keyOf(p)}`;
  const end = `const c = new (require('pg').Client)(process.argv[1]); c.connect().then(() => c.query(
    'SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = $1', [process.argv[2]])).then(() => c.end())`;
  const cut = midway(() => execFileSync(process.execPath, ['-e', end, p.env.OWL_DATABASE_URL, name]));
  const env = { ...p.env, OWL_DATABASE_URL: `${p.env.OWL_DATABASE_URL}&application_name=${name}` };
  expect((await refusal(p.api.moveStore({ to }, { ...cut, env }))).code).toBe('store_unreachable');
  expect(await backendOf(p)).toBe(from);
  await create(p, 'Since');
  await p.api.moveStore({ to });
  expect([await backendOf(p), await titlesOf(p)]).toEqual([to, ['A task', 'Since']]);
});

test('A move in that ended between its commit and its switch is finished with the work done since.', async () => {
  const p = await onFiles();
  const task = await p.task(STEPS, ARTIFACTS);
  await p.artifact(task, 'brief', 'Before.\n');
  p.commitAll();
  await moveIn(p);
  p.git('checkout', '--', '.');
  await p.artifact(task, 'brief', 'Since.\n');
  await moveIn(p);
  expect((await p.api.readArtifact({ task, artifact: 'brief' })).body).toBe('Since.\n');
});

test('A move out that ended between its commit and its switch is finished.', async () => {
  const p = await project();
  await p.task(STEPS, ARTIFACTS);
  await moveOut(p);
  editBackend(p, 'filesystem', 'postgres');
  expect(await refusal(titlesOf(p))).toMatchObject({ code: 'store_moved', fix: 'owl store move --to filesystem' });
  expect(await moveOut(p)).toMatchObject({ moved: true, copied: { tasks: 0 } });
  expect(await titlesOf(p)).toEqual(['A task']);
});

test('Moves that are killed as folders leave or arrive are finished by the same command.', async () => {
  const p = await onFiles();
  await p.workflow(STEPS, ARTIFACTS);
  for (let task = 0; task < 40; task++) await p.artifact(await create(p, `Task ${task}`), 'brief');
  p.commitAll();
  const files = bytesIn(p, 'tasks');
  for (const to of ['postgres', 'filesystem']) {
    const running = p.start('store', 'move', '--to', to);
    const watcher = fs.watch(p.path('tasks'), () => running.child.kill('SIGKILL'));
    await running;
    watcher.close();
    p.ok('store', 'move', '--to', to);
    expect(await titlesOf(p)).toHaveLength(40);
    expect(await p.api.doctor()).toMatchObject({ problems: [] });
  }
  expect(bytesIn(p, 'tasks')).toEqual(files);
  expect(p.git('status', '--porcelain')).toBe('');
  expect(await sql('SELECT FROM owl_moved_projects WHERE project = $1', [await keyOf(p)])).toHaveLength(1);
});

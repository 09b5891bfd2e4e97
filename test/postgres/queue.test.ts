import { expect, test } from 'vitest';
import { openProject } from '../../src/project/project.js';
import { PostgresStore } from '../../src/store/postgres/postgres-store.js';
import { child, create, familyProject, listed } from '../family/fixtures.js';
import { databaseUrl, openClient, sql } from '../support/database.js';

const storeOf = (p) => new PostgresStore(openProject(p.root), databaseUrl);

async function offered(p, labels = []) {
  const ids = [];
  for await (const { id } of storeOf(p).candidates(labels)) ids.push(id);
  return ids;
}

async function complete(p, task, ...steps) {
  for (const step of steps) {
    await p.api.startStep({ task, step });
    await p.api.completeStep({ task, step });
  }
}

test('the queue holds a family only where there is work, from its first step to a reopened child', async () => {
  const p = await familyProject();
  await p.workflow([{ id: 'split' }, { id: 'gather', requires_children: true }], {
    id: 'late',
    kind: 'composite_task',
  });
  const first = await create(p);
  const parent = await create(p, 'late', { after: [first] });
  const own = await child(p, parent);
  expect(await offered(p)).toEqual([first]);
  await p.api.abandonTask({ task: first });
  expect(await offered(p)).toEqual([parent]);
  await complete(p, parent, 'split');
  expect(await offered(p)).toEqual([own]);
  await complete(p, own, 'work', 'wrap');
  expect(await offered(p)).toEqual([parent]);
  await complete(p, parent, 'gather');
  expect(await offered(p)).toEqual([]);
  await p.api.reopenStep({ task: own, step: 'wrap' });
  expect(await offered(p)).toEqual([own]);
  expect(await listed(p, { status: 'open' })).toEqual([parent, own]);
  await complete(p, own, 'wrap');
  expect(await offered(p)).toEqual([parent]);
});

test('a task that is created while its dependency finishes is offered, whichever commits first', async () => {
  const p = await familyProject();
  const gate = await openClient();
  const lock = [`owl queue in ${storeOf(p).database.key}`];
  const waiters = async () =>
    (await sql('SELECT FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))', [gate.processID])).length;
  for (const order of [
    ['create', 'finish'],
    ['finish', 'create'],
  ]) {
    const dependency = await create(p);
    const calls = {
      create: () => create(p, 'job', { after: [dependency], label: [dependency] }),
      finish: () => p.api.abandonTask({ task: dependency }),
    };
    await gate.query('SELECT pg_advisory_lock(hashtextextended($1, 0))', lock);
    const running = {};
    for (const [at, name] of order.entries()) {
      running[name] = calls[name]();
      await expect.poll(waiters, { timeout: 7000 }).toBe(at + 1);
    }
    await gate.query('SELECT pg_advisory_unlock_all()');
    await running.finish;
    const made = await running.create;
    expect(await offered(p, [dependency])).toEqual([made]);
  }
  await gate.end();
});

test('a task moves in the queue with its priority and labels, however long they are', async () => {
  const p = await familyProject();
  const long = Array.from({ length: 1500 }, (_, at) => (at * 7919).toString(36)).join('');
  const a = await create(p, 'job', { label: ['common'] });
  const b = await create(p, 'job', { label: ['common', long] });
  expect(await offered(p, ['common', long])).toEqual([b]);
  await p.api.updateTask({ task: b, priority: 2 });
  expect(await offered(p, ['common'])).toEqual([b, a]);
  await sql('DELETE FROM owl_tasks WHERE project = $1 AND id = $2', [storeOf(p).database.key, b]);
  expect(await sql('SELECT FROM owl_queue WHERE project = $1 AND id = $2', [storeOf(p).database.key, b])).toEqual([]);
});

test('the count of what waits for a person follows each decision', async () => {
  const p = await familyProject();
  const gates = [{ approve: 'Is it right?' }];
  await p.workflow(
    [
      { id: 'a', gates },
      { id: 'b', gates, requires: [] },
    ],
    { id: 'pair' },
  );
  const tasks = [await create(p, 'pair'), await create(p, 'pair')];
  const counts = async () => [(await storeOf(p).census()).waiting, (await p.api.inbox({ limit: 1 })).total];
  for (const task of tasks) await complete(p, task, 'a', 'b');
  expect(await counts()).toEqual([2, 4]);
  await p.api.approve({ task: tasks[1], step: 'a' });
  expect(await counts()).toEqual([2, 3]);
  await p.api.abandonTask({ task: tasks[0] });
  expect(await counts()).toEqual([1, 1]);
});

test('the search for a cycle reads only the tasks to which links lead', async () => {
  const p = await familyProject();
  await p.workflow([{ id: 'gather', requires_children: true }], { id: 'late', kind: 'composite_task' });
  const first = await create(p);
  const parent = await create(p, 'late', { after: [first] });
  const [one, two] = [await child(p, parent), await child(p, parent)];
  await create(p, 'job', { after: [one] });
  const { rows } = await storeOf(p).list({ linkedTo: [one] });
  expect(rows.map(({ id }) => id).sort()).toEqual([first, parent, one, two].sort());
});

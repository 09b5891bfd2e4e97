import { expect, test } from 'vitest';
import { refusal } from '../support/project.js';
import { child, codeOf, create, familyProject, listed } from './fixtures.js';

test('a task cannot start until its dependency is done, abandoned or removed', async () => {
  const p = await familyProject();
  const [done, abandoned, removed] = [await create(p), await create(p), await create(p)];
  const task = await create(p, 'job', { after: [done, abandoned] });
  expect(p.ok('task', 'dep', 'add', task, '--on', removed.toLowerCase()).blocked_by).toEqual([
    done,
    abandoned,
    removed,
  ]);
  expect((await p.api.addDependency({ task, on: removed })).changed).toBe(false);
  expect(await codeOf(p.api.completeStep({ task, step: 'work' }))).toBe('task_blocked');
  await p.drive(done);
  await p.api.abandonTask({ task: abandoned });
  expect((await refusal(p.api.startStep({ task, step: 'work' }))).details.blocked_by).toEqual([removed]);
  p.ok('task', 'dep', 'rm', task, '--on', removed);
  expect((await p.api.startStep({ task, step: 'work' })).step.status).toBe('running');
});

test("a parent's dependency holds its descendants", async () => {
  const p = await familyProject();
  const first = await create(p);
  const task = await child(p, await child(p, await create(p, 'family', { after: [first] }), 'family'));
  expect(await codeOf(p.api.startStep({ task, step: 'work' }))).toBe('task_blocked');
  expect(await listed(p, { ready: true })).toEqual([first]);
});

test('a cycle is refused with its members, through families too', async () => {
  const p = await familyProject();
  const a = await create(p);
  const b = await create(p, 'job', { after: [a] });
  const parent = await create(p, 'family', { after: [b] });
  const [one, two] = [await child(p, parent), await child(p, parent)];
  const later = await create(p, 'job', { after: [parent] });
  expect((await refusal(p.api.addDependency({ task: a, on: parent }))).details.cycle).toEqual([a, parent, b, a]);
  for (const [task, on] of [
    [a, a],
    [one, parent],
    [parent, one],
    [a, one],
    [one, later],
  ])
    expect(await codeOf(p.api.addDependency({ task, on }))).toBe('dependency_cycle');
  expect(await codeOf(child(p, parent, 'job', { after: [later] }))).toBe('dependency_cycle');
  expect((await p.api.addDependency({ task: two, on: one })).changed).toBe(true);
});

test('of two processes that would close a cycle between them, one is refused', async () => {
  const p = await familyProject();
  const [a, b] = [await create(p), await create(p)];
  const results = await Promise.all([p.start('task', 'dep', 'add', a, b), p.start('task', 'dep', 'add', b, a)]);
  expect(results.map(({ error }) => error?.code ?? 'ok').sort()).toEqual(['dependency_cycle', 'ok']);
});

test('list puts the most important first, and filters by each property', async () => {
  const p = await familyProject();
  const low = await create(p, 'job', { priority: -1, label: ['ui'] });
  const parent = await create(p, 'family', { priority: 3 });
  const kid = await child(p, parent, 'job', { label: ['ui, bug'] });
  const high = await create(p, 'job', { priority: 9, after: [low] });
  const gone = await create(p);
  await p.api.abandonTask({ task: gone });
  const cases = [
    [{}, [high, parent, kid, gone, low]],
    [{ label: ['ui'] }, [kid, low]],
    [{ label: ['ui', 'bug'] }, [kid]],
    [{ priority: 3 }, [parent, kid]],
    [{ priority: 0 }, [gone]],
    [{ workflow: 'family' }, [parent]],
    [{ parent }, [kid]],
    [{ blocked: true }, [high]],
    [{ blocked_by: low }, [high]],
    [{ ready: true }, [kid, low]],
    [{ status: 'abandoned' }, [gone]],
  ];
  for (const [filter, ids] of cases) expect(await listed(p, filter), JSON.stringify(filter)).toEqual(ids);
  expect(p.ok('task', 'list', '--limit', '2')).toMatchObject({ tasks: [{ id: high }, { id: parent }], total: 5 });
});

test('next keeps to the current task, and then takes the most important one that is free', async () => {
  const p = await familyProject();
  const [older, newer] = [await create(p), await create(p)];
  const urgent = await create(p, 'job', { priority: 5 });
  const claimed = await create(p, 'job', { priority: 7 });
  const blocked = await create(p, 'job', { priority: 9, after: [newer] });
  const current = await create(p, 'job', { priority: -1 });
  await p.api.claimTask({ task: claimed });
  const order = [];
  for (let card; (card = (await p.api.next()).action).task_id && card.kind !== 'done'; order.push(card.task_id))
    await p.drive(card.task_id);
  expect(order).toEqual([current, urgent, older, newer, blocked]);
});

test('next finds a parent whose children have finished since it was last written', async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  await p.drive(await child(p, parent));
  await p.drive(await create(p));
  expect((await p.api.next()).action).toMatchObject({ task_id: parent, step_id: 'gather' });
});

test('a finished parent holds its dependents up again once one of its children is reopened', async () => {
  const p = await familyProject();
  await p.workflow([{ id: 'gather', requires_children: true }], { id: 'whole', kind: 'composite_task' });
  const parent = await create(p, 'whole');
  const part = await child(p, parent);
  const task = await create(p, 'job', { after: [parent] });
  await p.drive(parent);
  expect(await listed(p, { ready: true })).toEqual([task]);
  await p.api.reopenStep({ task: part, step: 'wrap' });
  expect((await refusal(p.api.startStep({ task, step: 'work' }))).details.blocked_by).toEqual([parent]);
  expect([await listed(p, { ready: true }), await listed(p, { blocked: true })]).toEqual([[part], [task]]);
});

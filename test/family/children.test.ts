import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { limits } from '../../src/limits.js';
import { replay } from '../../src/machine/replay.js';
import { loadTask } from '../../src/operations/engine/load.js';
import { Session } from '../../src/operations/session.js';
import { onFiles } from '../support/database.js';
import { refusal } from '../support/project.js';
import { child, codeOf, create, familyProject, listed, statusOf } from './fixtures.js';

const load = (p, id) => loadTask(new Session({ cwd: p.root, env: p.env }, false), id);

/** The archived tasks. As files, each of them and no other has a folder in the archive. */
async function archived(p) {
  const rows = (await (await p.store()).list()).rows.filter(({ archived_at }) => archived_at);
  if (onFiles)
    expect(p.exists('tasks/archive') ? fs.readdirSync(p.path('tasks/archive')) : []).toHaveLength(rows.length);
  return rows;
}

/** A parent with a plain child, and a composite child that has one of its own. */
async function nested() {
  const p = await familyProject();
  const parent = await create(p, 'family');
  const plain = await child(p, parent);
  const middle = await child(p, parent, 'family');
  const leaf = await child(p, middle);
  return { p, parent, plain, middle, leaf, all: [parent, plain, middle, leaf] };
}

test("children are XState actors in their parent's system, each on its own machine", async () => {
  const { p, parent, plain, middle, leaf } = await nested();
  const { ref } = (await load(p, parent)).actor;
  const { children } = ref.getSnapshot();
  const grandchild = children[middle].getSnapshot().children[leaf];
  expect(Object.keys(children)).toEqual([plain, middle]);
  expect([children[plain].logic.id, children[middle].logic.id]).toEqual(['job', 'family']);
  expect(grandchild.system).toBe(ref.system);
  expect(grandchild.getSnapshot().value.steps.work).toBe('ready');
});

test('a child keeps the workflow that it was created with', async () => {
  const { p, parent, plain } = await nested();
  await p.workflow([{ id: 'other' }], { id: 'job' });
  expect(await p.steps(await child(p, parent))).toEqual({ other: 'ready' });
  expect(await p.steps(plain)).toEqual({ work: 'ready', wrap: 'pending' });
});

test('nothing that a child does, and no look at the parent, writes to the parent', async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  const before = await p.stored(parent);
  await p.drive(await child(p, parent));
  await p.api.abandonTask({ task: await child(p, parent) });
  expect((await p.steps(parent)).gather).toBe('ready');
  expect(await p.stored(parent)).toEqual(before);
});

if (onFiles)
  test("a child's commands read no sibling", async () => {
    const { p, plain, middle, leaf } = await nested();
    fs.rmSync(p.path('tasks/index.yaml'), { force: true });
    // Reading either of these is an error that nothing passes over.
    for (const sibling of [middle, leaf]) {
      fs.rmSync(p.path('tasks', sibling, 'task.yaml'));
      fs.symlinkSync('task.yaml', p.path('tasks', sibling, 'task.yaml'));
    }
    expect(p.ok('step', 'complete', plain, 'work', '--next').action.step_id).toBe('wrap');
    expect(p.exists('tasks/index.yaml')).toBe(false);
  });

test('next descends through nested parents, and tree and aggregate-status show where each task is', async () => {
  const { p, parent, plain, middle, leaf } = await nested();
  await p.drive(plain);
  expect((await p.api.next({ task: parent })).action).toMatchObject({ task_id: leaf, step_id: 'work' });
  await p.drive(leaf);
  expect(p.ok('task', 'tree').tasks).toMatchObject([
    {
      id: parent,
      children: [
        { id: plain, status: 'done' },
        { id: middle, at: { gather: 'ready' }, children: [{ id: leaf }] },
      ],
    },
  ]);
  expect(p.ok('task', 'aggregate-status', parent)).toMatchObject({
    aggregate: 'open',
    by_state: { done: 1, in_progress: 1 },
  });
});

test('children nest as deep as the limit, and no deeper', async () => {
  const p = await familyProject();
  const top = await create(p, 'family');
  let deepest = top;
  for (let depth = 0; depth < limits.familyDepth; depth++) deepest = await child(p, deepest, 'family');
  expect(await codeOf(child(p, deepest))).toBe('limit_exceeded');
  await p.api.abandonTask({ task: top });
  expect(await statusOf(p, deepest)).toBe('abandoned');
});

test('a step that waits for children needs one of them done', async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  await p.api.abandonTask({ task: await child(p, parent) });
  expect((await p.api.next({ task: parent })).action.blocker).toBe('composite_with_unready_children');
  expect(await codeOf(p.api.completeStep({ task: parent, step: 'gather' }))).toBe('composite_with_unready_children');
});

test('a reopened child resets the held step, even if it has finished again before the parent looks', async () => {
  const { p, parent, plain } = await nested();
  await p.drive(parent, { until: 'gather' });
  await p.drive((await p.api.next({ task: parent })).action.task_id);
  await p.api.completeStep({ task: parent, step: 'gather' });
  await p.api.reopenStep({ task: plain, step: 'wrap' });
  await p.drive(plain);
  expect(await p.steps(parent)).toMatchObject({ gather: 'ready', archive: 'pending' });
});

test('abandoning a parent abandons its open descendants, and the family can then be archived', async () => {
  const { p, parent, plain, all } = await nested();
  await p.drive(plain);
  await p.api.abandonTask({ task: parent, reason: 'Not needed' });
  expect(await Promise.all(all.map((id) => statusOf(p, id)))).toEqual(['abandoned', 'done', 'abandoned', 'abandoned']);
  expect(await codeOf(child(p, parent))).toBe('task_abandoned');
  await p.api.archive({ task: parent });
  expect([(await archived(p)).length, await listed(p)]).toEqual([4, []]);
});

test('archive names the unfinished children with their missing steps, and moves nothing', async () => {
  const { p, parent, plain, middle } = await nested();
  await p.api.completeStep({ task: plain, step: 'work' });
  const { error, exit } = p.owl('archive', parent);
  expect([exit, error.code, await archived(p)]).toEqual([1, 'composite_with_unready_children', []]);
  expect(error.details.children).toMatchObject([
    { id: plain, missing_steps: ['wrap'] },
    { id: middle, missing_steps: ['gather', 'archive', 'last'] },
  ]);
});

async function readyToArchive() {
  const family = await nested();
  for (const task of [family.plain, family.middle]) await family.p.drive(task);
  await family.p.api.completeStep({ task: family.parent, step: 'gather' });
  return family;
}

test('a subtree moves to the archive with its top, and comes back when that step is reopened', async () => {
  const { p, parent, leaf, all } = await readyToArchive();
  p.write(`${p.folder(leaf)}/notes.md`, 'Mine.\n');
  expect(await archived(p)).toEqual([]);
  await p.api.archive({ task: parent });
  expect([(await archived(p)).length, all.filter((id) => p.exists(`tasks/${id}`)), await listed(p)]).toEqual([
    4,
    [],
    [parent],
  ]);
  await p.api.reopenStep({ task: parent, step: 'gather' });
  expect([await archived(p), p.read(`${p.folder(leaf)}/notes.md`)]).toEqual([[], 'Mine.\n']);
  expect(await listed(p)).toHaveLength(4);
});

test('a new child of an archived, open parent brings the family back at its next step', async () => {
  const { p, parent } = await readyToArchive();
  await p.api.archive({ task: parent });
  await p.drive(await child(p, parent));
  await p.api.completeStep({ task: parent, step: 'gather' });
  expect(await archived(p)).toEqual([]);
  await p.drive(parent);
  expect(await archived(p)).toHaveLength(5);
});

test('a damaged descendant keeps its logged status, and the family does not move without it', async () => {
  const { p, parent, leaf } = await readyToArchive();
  await p.damage(leaf);
  expect((await p.steps(parent)).gather).toBe('done');
  expect((await p.api.taskTree()).damaged).toMatchObject([{ task_id: leaf }]);
  expect(await refusal(p.api.archive({ task: parent }))).toMatchObject({
    code: 'task_damaged',
    details: { damaged: [leaf] },
  });
  expect(await archived(p)).toEqual([]);
  await p.api.doctor({ fix: true });
  await p.api.archive({ task: parent });
  expect(await archived(p)).toHaveLength(4);
});

test('a damaged child that the parent has not seen finish holds it up', async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  await p.drive(await child(p, parent));
  await p.damage(await child(p, parent));
  expect((await p.api.next({ task: parent })).action).toMatchObject({
    blocker: 'task_damaged',
    command: 'owl doctor --fix',
  });
});

test("each member's log replays to its stored snapshot, without its children", async () => {
  const { p, parent, plain, all } = await readyToArchive();
  await p.api.reopenStep({ task: plain, step: 'work' });
  await p.drive(parent);
  for (const id of all) {
    const { session, workflow, record } = await load(p, id);
    const events = await session.store.events(id);
    const steps = [...replay(new Map([[events[0].workflow.hash, workflow]]), events)];
    expect(steps.filter(({ ignored }) => ignored)).toEqual([]);
    expect(steps.at(-1).snapshot).toEqual(record.snapshot);
    expect(record.snapshot.children).toEqual({});
  }
});

import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { onFiles } from '../support/database.js';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';
import { child, codeOf, listed, statusOf } from './fixtures.js';

test('composite_feature goes from a brief, through a failed review, to a pushed commit that holds the subtree', async () => {
  const p = await project();
  p.commitAll();
  const remote = p.addRemote();
  const parent = p.ok('task', 'create', '--workflow', 'composite_feature', '--title', 'Rate limits').task.id;
  await p.drive(parent, { until: 'decompose' });
  await p.artifact(parent, 'decomposition');
  const [first, second] = p.ok('task', 'child', 'create', '--parent', parent, '--from', 'decomposition').tasks;
  expect([first.title, first.workflow, second.blocked_by]).toEqual(['Count requests', 'feature', [first.id]]);
  expect(p.read(`${p.folder(first.id)}/from-parent.md`)).toContain('the counter');
  expect(p.ok('task', 'current').task.id).toBe(parent);
  expect(await codeOf(p.api.startStep({ task: first.id, step: 'brief' }))).toBe('task_blocked');
  expect(p.ok('step', 'complete', parent, 'decompose').action).toMatchObject({ task_id: first.id, step_id: 'brief' });

  const work = { implement: ({ task }) => p.write(`src/${task}.js`, 'export {};\n') };
  expect((await p.drive(parent, { until: 'review', work })).task_id).toBe(parent);
  expect((await p.api.status({ task: first.id })).task).toMatchObject({ status: 'done' });
  expect(p.exists(`${p.folder(first.id)}/brief.md`)).toBe(true);
  expect((await p.api.aggregateStatus({ task: parent })).aggregate).toBe('ready');

  await p.artifact(parent, 'review', samples.review.replace('accepted', 'changes_required'));
  expect(await codeOf(p.api.completeStep({ task: parent, step: 'review' }))).toBe('gate_failed');
  const longer = `${samples.decomposition.replace('## Order', '### Log refusals\nScope: the log.\n## Order')}3. Log refusals\n`;
  await p.artifact(parent, 'decomposition', longer);
  const added = await p.api.createChild({ parent, from: 'decomposition' });
  expect([added.created, added.tasks[2].blocked_by]).toEqual([1, [second.id]]);
  await p.api.completeStep({ task: parent, step: 'decompose' });
  expect((await p.steps(parent)).review).toBe('pending');

  expect((await p.drive(parent, { work })).kind).toBe('done');
  expect(await listed(p)).toEqual([]);
  expect(p.git('status', '--porcelain')).toBe('');
  const pushed = p.git('--git-dir', remote, 'ls-tree', '-r', '--name-only', 'main').split('\n');
  for (const id of [parent, ...added.tasks.map(({ id }) => id)])
    expect(pushed.filter((path) => path.endsWith('task.yaml') && path.includes(id))).toEqual(
      onFiles ? [expect.stringMatching(/^tasks\/archive\//)] : [],
    );
  expect(pushed).toEqual(expect.arrayContaining(added.tasks.map(({ id }) => `src/${id}.js`)));
  expect((await p.api.aggregateStatus({ task: parent })).aggregate).toBe('done');
  expect(p.ok('doctor').problems).toEqual([]);
});

test("a brief that names no task does not replace a parent's while its children write theirs", async () => {
  const p = await project();
  const parent = (await p.api.createTask({ title: 'Large', workflow: 'composite_feature' })).task.id;
  await p.drive(parent, { until: 'decompose' });
  const below = await child(p, parent, 'feature');
  const brief = { artifact: 'brief', body: 'For the child' };
  expect((await refusal(p.api.writeArtifact(brief))).fix).toContain(`owl artifact write ${below} brief`);
  expect((await p.api.readArtifact({ artifact: 'brief' })).body).toContain(samples.brief);
  expect((await p.api.writeArtifact({ ...brief, artifact: 'decomposition' })).task_id).toBe(parent);
  expect((await p.api.writeArtifact({ ...brief, task: parent })).task_id).toBe(parent);
});

test('a parent takes only the workflows that it allows, and a plain task takes no child', async () => {
  const p = await project();
  const other = await p.task([{ id: 'work' }]);
  const parent = (await p.api.createTask({ title: 'Large', workflow: 'composite_feature' })).task.id;
  const error = await refusal(child(p, parent, 'flow'));
  expect([error.code, error.details.allowed_children]).toEqual([
    'child_workflow_not_allowed',
    ['feature', 'composite_feature'],
  ]);
  expect(await codeOf(child(p, other, 'feature'))).toBe('parent_not_composite');
  expect(await codeOf(p.api.createChild({ parent, from: 'decomposition' }))).toBe('artifact_missing');
  for (const text of ['## Goal\nNo children yet.\n', samples.decomposition.replace('## Goal', '## Aside')]) {
    await p.artifact(parent, 'decomposition', text);
    expect(await codeOf(p.api.createChild({ parent, from: 'decomposition' }))).toBe('artifact_invalid');
  }
  expect(await listed(p)).toHaveLength(2);
});

test("the children's code is not held against a parent's step, whichever command first logs their news", async () => {
  const p = await project();
  await p.workflow([{ id: 'work' }], { id: 'job' });
  const parent = await p.task([{ id: 'review', requires_children: true, writes: 'none' }], { kind: 'composite_task' });
  const task = await child(p, parent);
  fs.writeFileSync(p.path('code.js'), 'export {};\n');
  await p.api.completeStep({ task, step: 'work' });
  await p.api.updateTask({ task: parent, priority: 2 });
  await p.api.completeStep({ task: parent, step: 'review' });
  expect(await statusOf(p, parent)).toBe('done');
});

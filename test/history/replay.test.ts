import { statSync } from 'node:fs';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { Project, project, refusal, scratch } from '../support/project.js';
import { samples } from '../support/samples.js';

/** A feature task that has been sent back once by its review, and is now archived and done. */
async function repaired(options) {
  const app = await project(options);
  const task = (await app.api.createTask({ title: 'Limit requests' })).task.id;
  await app.drive(task, { until: 'review_code' });
  await app.artifact(task, 'review', samples.review.replace('accepted', 'changes_required'));
  await refusal(app.api.completeStep({ task, step: 'review_code' }));
  const sentBack = (await app.api.log({ task })).total;
  const statusThen = await app.api.status({ task });
  await app.drive(task);
  return { app, task, sentBack, statusThen };
}

const filesOf = (root) =>
  fs.readdirSync(root, { recursive: true }).map((name) => [name, statSync(`${root}/${name}`).mtimeMs]);

test('replay gives the state after any event of an archived task, runs no check and writes nothing', async () => {
  const runs = `${scratch()}/runs`;
  const { app, task, sentBack, statusThen } = await repaired({ check: ['sh', '-c', `echo run >> '${runs}'`] });
  const before = [filesOf(app.root), fs.readFileSync(runs, 'utf8')];
  expect(app.ok('replay', task, '--to', String(sentBack)).steps).toEqual(JSON.parse(JSON.stringify(statusThen.steps)));
  expect(app.ok('replay', task, '--verify').snapshot).toEqual(app.ok('task', 'inspect', task).task.snapshot);
  expect(app.ok('replay', '--verify', '--all')).toMatchObject({ verified: true, total: 1 });
  expect(app.owl('replay', task, '--to', '999').error.code).toBe('invalid_arguments');
  expect([filesOf(app.root), fs.readFileSync(runs, 'utf8')]).toEqual(before);
});

test('--diff shows what an event changed, and --why what a step waited for', async () => {
  const { app, task, sentBack } = await repaired();
  const { events, why } = await app.api.replay({ task, to: sentBack, diff: true, why: 'archive' });
  expect(events.at(-1).changes).toContainEqual({ path: 'value.steps.implement', from: 'done', to: 'ready' });
  expect(why.reasons).toEqual([
    'It waits for implement, which is ready.',
    'It waits for review_code, which is pending.',
    'It waits for merge_docs, which is pending.',
  ]);
  expect(app.run(['replay', task, '--diff']).stdout).toContain('  implement: done -> ready\n');
});

test('--verify names the value in which an edited snapshot differs', async () => {
  const app = await project();
  const [task] = [
    (await app.api.createTask({ title: 'Edited' })).task.id,
    await app.api.createTask({ title: 'Sound' }),
  ];
  await app.damage(task, (text) => text.replace(/"brief": ?"ready"/, '"brief": "done"'));
  const { error } = app.owl('replay', task, '--verify');
  expect(error).toMatchObject({
    code: 'replay_mismatch',
    details: { differences: [{ path: 'snapshot.value.steps.brief', from: 'done', to: 'ready' }] },
  });
  expect(app.owl('replay', '--verify', '--all').error.details.problems).toMatchObject([{ task_id: task }]);
  expect(app.ok('replay', task).steps[0].status).toBe('ready');
});

test('an exported task replays where there is no project, and holds no artifact or path', async () => {
  const { app, task } = await repaired();
  const elsewhere = new Project(scratch());
  const { snapshot } = app.ok('replay', task, '--export', elsewhere.path('bug.json'));
  expect(elsewhere.ok('replay', '--from', 'bug.json', '--verify').snapshot).toEqual(snapshot);
  expect(elsewhere.read('bug.json')).not.toMatch(/starve|owl-test-/);
  expect(app.owl('replay', task, '--export', elsewhere.path('bug.json')).error.code).toBe('already_exists');
  elsewhere.write('cut.json', elsewhere.read('bug.json').replace('"step.approved"', '"step.invented"'));
  expect(elsewhere.owl('replay', '--from', 'cut.json').error.code).toBe('invalid_arguments');
  elsewhere.write('cut.json', elsewhere.read('bug.json').slice(0, 100));
  expect(elsewhere.owl('replay', '--from', 'cut.json').error.message).toContain('cut short');
  elsewhere.write('other.json', '{"owl_export":1}');
  expect(elsewhere.owl('replay', '--from', 'other.json').error.message).toContain('needs the key "task_id"');
});

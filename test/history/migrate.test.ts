import { expect, test } from 'vitest';
import { onFiles } from '../support/database.js';
import { node, project, refusal } from '../support/project.js';

const check = { check: 'test' };
const approve = { approve: 'Go on?' };

async function halfDone(steps = [{ id: 'one' }, { id: 'two', gates: [check] }, { id: 'three' }], rest = {}) {
  const app = await project();
  const task = await app.task(steps, rest);
  await app.drive(task, { until: steps[1].id });
  return { app, task };
}

test('a task takes a new step, keeps its finished work, and replays across the migration', async () => {
  const { app, task } = await halfDone();
  await app.workflow([{ id: 'one' }, { id: 'lint' }, { id: 'two', gates: [check] }, { id: 'three' }]);
  expect((await app.api.migrateTask({ task, dry_run: true })).steps).toContainEqual({
    id: 'lint',
    was: null,
    status: 'ready',
  });
  expect(await app.steps(task)).not.toHaveProperty('lint');

  expect(app.ok('task', 'migrate', task).action.step_id).toBe('lint');
  expect(await app.steps(task)).toEqual({ one: 'done', lint: 'ready', two: 'pending', three: 'pending' });
  expect((await app.api.migrateTask({ task })).changed).toBe(false);
  expect((await app.drive(task)).kind).toBe('done');
  expect((await app.api.replay({ task, verify: true })).steps).toHaveLength(4);
  expect((await app.api.replay({ task, to: 2 })).steps).toHaveLength(3);

  await app.damage(task);
  await app.api.doctor({ fix: true });
  expect((await app.steps(task)).lint).toBe('done');
});

test('a renamed step that is done is refused until it is mapped', async () => {
  const { app, task } = await halfDone();
  await app.workflow([{ id: 'first' }, { id: 'two', gates: [check] }, { id: 'three' }]);
  expect(await refusal(app.api.migrateTask({ task }))).toMatchObject({
    code: 'migration_refused',
    message: expect.stringContaining('one is done'),
  });
  expect((await refusal(app.api.migrateTask({ task, map: ['one=frist'] }))).message).toContain('Did you mean "first"?');
  await app.api.migrateTask({ task, map: ['one=first'] });
  expect(await app.steps(task)).toEqual({ first: 'done', two: 'ready', three: 'pending' });
});

test.each([
  ['drops a gate', { id: 'two' }],
  ['makes its step optional', { id: 'two', gates: [check], optional: true }],
  ['turns it around', { id: 'two', gates: [{ ...check, expect: 'fail' }] }],
  ['allows more attempts', { id: 'two', gates: [check], on_fail: { max_attempts: 9 } }],
])("an edit that %s needs a person's decision, which is logged", async (_, step) => {
  const { app, task } = await halfDone();
  await app.workflow([{ id: 'one' }, step, { id: 'three' }]);
  expect((await refusal(app.api.migrateTask({ task }))).code).toBe('migration_refused');
  expect((await refusal(app.api.migrateTask({ task, force: true }, { env: { ...app.env, OWL_RUN: '1' } }))).code).toBe(
    'human_required',
  );
  await app.api.migrateTask({ task, force: true });
  expect((await app.api.log({ task })).events.at(-1)).toMatchObject({
    type: 'task.migrated',
    by: 'tester',
    forced: [expect.stringContaining('Step two')],
  });
});

test('work that waits for approval goes through a new gate, and a stopped step stays stopped', async () => {
  const steps = [
    { id: 'one' },
    { id: 'two', gates: [approve] },
    { id: 'side', requires: ['one'], on_fail: { max_attempts: 1 } },
  ];
  const { app, task } = await halfDone(steps);
  await app.api.completeStep({ task, step: 'two' });
  await app.api.failStep({ task, step: 'side', reason: 'No way' });
  await app.workflow([steps[0], { id: 'two', gates: [{ run: node('process.exit(1)') }, approve] }, steps[2]]);
  await app.api.migrateTask({ task });
  expect(await app.steps(task)).toEqual({ one: 'done', two: 'running', side: 'stopped' });
  expect((await refusal(app.api.approve({ task, step: 'two' }))).code).toBe('step_not_ready');
  expect((await refusal(app.api.completeStep({ task, step: 'two' }))).code).toBe('gate_failed');
});

test('a new condition is decided on an artifact that was handed in before, and a new input takes its value', async () => {
  const rest = { artifacts: { review: { type: 'review' } } };
  const { app, task } = await halfDone([{ id: 'one', creates: ['review'] }, { id: 'two' }], rest);
  const when = { artifact: 'review', field: 'verdict', in: ['accepted'] };
  const steps = [
    { id: 'one', creates: ['review'] },
    { id: 'two', when },
    { id: 'big', requires: ['one'], when: { input: 'size', in: ['large'] } },
  ];
  await app.workflow(steps, { ...rest, inputs: { size: { enum: ['small', 'large'] } } });
  expect((await refusal(app.api.migrateTask({ task }))).message).toContain('--input size=');
  await app.api.migrateTask({ task, input: ['size=small'] });
  expect(await app.steps(task)).toEqual({ one: 'done', two: 'ready', big: 'skipped' });
});

test('a check that is added to a finished step runs before the commit, which holds both pinned workflows', async () => {
  const { app, task } = await halfDone([{ id: 'one' }, { id: 'commit', action: 'commit' }]);
  await app.workflow([
    { id: 'one', gates: [{ run: ['git', 'grep', '--untracked', '--quiet', 'works', 'code.txt'] }] },
    { id: 'commit', action: 'commit' },
  ]);
  await app.api.migrateTask({ task });
  expect(await app.steps(task)).toEqual({ one: 'running', commit: 'pending' });
  expect((await refusal(app.api.completeStep({ task, step: 'one' }))).code).toBe('gate_failed');
  app.write('code.txt', 'works\n');
  await app.api.completeStep({ task, step: 'one' });
  await app.api.commitPush({ task });
  expect(app.git('ls-files', '.owl/machines').split('\n').filter(Boolean)).toHaveLength(onFiles ? 2 : 0);
  expect((await app.api.replay({ task, verify: true })).verified).toBe(true);
});

test('a finished step that gains an approval waits for it, while later work and a red step stay done', async () => {
  const red = { run: node('process.exit(1)'), expect: 'fail' };
  const { app, task } = await halfDone([{ id: 'one' }, { id: 'two', gates: [red] }]);
  await app.api.completeStep({ task, step: 'two' });
  await app.workflow([
    { id: 'one', gates: [approve] },
    { id: 'two', gates: [red, approve] },
  ]);
  const { not_run, ...moved } = await app.api.migrateTask({ task });
  expect([moved.task.status, not_run.map(({ step }) => step)]).toEqual(['open', ['two']]);
  await app.api.completeStep({ task, step: 'one' });
  expect(await app.steps(task)).toEqual({ one: 'awaiting_approval', two: 'done' });
  await app.api.approve({ task, step: 'one' });
  expect((await app.api.replay({ task, verify: true })).snapshot.value.task).toBe('done');
});

import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { validate as isEvent } from '../../src/generated/event-validator.js';
import { validate as isRecord } from '../../src/generated/task-validator.js';
import { node, refusal } from '../support/project.js';
import { config, notesOn, rubyProject, sha, textOf, workflows } from './ruby-project.js';

const task = 'TASK-0001';
const summary = async (project, id = task) => (await project.api.status({ task: id })).task;
const committed = (project) => project.git('show', '--name-only', '--no-renames', '--format=').split('\n');

test('An imported half-finished task runs to its end', async () => {
  const project = rubyProject();
  project.rubyTask(task, { upTo: 'implement', steps: { implement: 'running' } });
  project.write('.owl/local/current.yaml', `---\ntask_id: ${task}\nset_at: '2026-03-01T09:00:00Z'\n`);
  project.commitAll();
  const remote = project.addRemote();
  await project.import();
  expect((await project.api.next()).action).toMatchObject({ task_id: task, step_id: 'implement' });
  expect(await project.steps(task)).toMatchObject({ plan: 'done', implement: 'running', review_code: 'pending' });

  const end = await project.drive(task, { work: { implement: () => project.write('src/cart.rb', 'CART = []\n') } });
  expect(end.kind).toBe('done');
  expect(committed(project)).toEqual(expect.arrayContaining(['src/cart.rb', `docs/${task}/design.md`]));
  expect(project.git('--git-dir', remote, 'rev-parse', 'main')).toBe(project.git('rev-parse', 'HEAD'));
  expect((await project.api.doctor()).problems).toEqual([]);
});

test('Every kind of task keeps its facts, and its log replays to its snapshot', async () => {
  const project = rubyProject();
  const facts = { title: 'Größe: "XL"', priority: 3, labels: ['ui'], blocked_by: ['TASK-0002'] };
  const abandoned = { status: 'abandoned', abandoned_at: '2026-03-02T00:00:00Z', abandon_reason: 'No need' };
  const folders = [
    project.rubyTask(task, {
      upTo: 'brief',
      steps: { design: 'skipped' },
      step_variants: { brief: 'root_cause' },
      ...facts,
    }),
    project.rubyTask('TASK-0002', { archived: true, steps: { design: 'skipped', review_code: 'skipped' } }),
    project.rubyTask('TASK-0003', { upTo: 'plan', ...abandoned }),
    project.rubyTask('TASK-0004', { workflow: 'quick', status: 'done' }),
    project.rubyTask('TASK-0005', { workflow: 'quick', archived: true }),
    project.rubyTask('TASK-0006', { upTo: 'plan', status: 'done' }),
    project.rubyTask('TASK-0007', { upTo: 'review_code', steps: { plan: 'pending' }, status: 'on_hold' }),
    project.rubyTask('TASK-10000', { upTo: 'implement', steps: { implement: 'failed' } }),
  ];
  const report = await project.import();
  expect(report.left_out).toEqual([]);
  expect(report.tasks.map(({ status }) => status).join()).toBe('open,done,abandoned,done,done,done,open,open');
  for (const folder of folders) {
    const { record, events, ignored, snapshot } = project.replayed(folder);
    expect({ ignored, snapshot }).toEqual({ ignored: [], snapshot: record.snapshot });
    expect([isRecord(record), ...events.map(({ id, state, ...event }) => isEvent(event))]).not.toContain(false);
  }
  expect(await summary(project)).toMatchObject({ ...facts, created_at: '2026-03-01T09:00:00.000Z' });
  expect((await project.api.status({ task })).steps[1]).toMatchObject({ status: 'skipped', note: 'Too small for it' });
  expect((await project.api.next({ task, start: true })).bundle.context).toBe('Find the cause.');
  for (const id of ['TASK-0002', 'TASK-0005'])
    expect((await summary(project, id)).archived_at).toBe('2026-03-04T17:30:00.000Z');
  expect(project.replayed(folders[2]).snapshot.context.abandoned).toEqual({
    at: '2026-03-02T00:00:00.000Z',
    reason: 'No need',
  });
  expect((await summary(project, 'TASK-0007')).labels).toEqual(['on_hold']);
  expect(await project.steps('TASK-0007')).toMatchObject({ plan: 'ready', implement: 'done', review_code: 'pending' });
  expect((await project.steps('TASK-10000')).implement).toBe('ready');
  expect((await project.api.doctor()).problems).toEqual([]);
});

test.each(['done', 'skipped'])(
  'A verification that is %s is no evidence, and runs before the commit',
  async (status) => {
    const command = node('process.exit(require("fs").existsSync("mended") ? 0 : 1)');
    const project = rubyProject({
      files: { '.owl/config.yaml': config(`  verification: ${JSON.stringify({ command })}\n`) },
    });
    const folder = project.rubyTask(task, {
      archived: true,
      upTo: 'archive',
      steps: { archive: 'running', review_code: status },
    });
    expect(notesOn(await project.import(), task)).toMatch(/open in the archive/);
    const { gates, note } = (await project.api.status({ task })).steps.find(({ id }) => id === 'review_code');
    expect(gates).toMatchObject([{ gate: 'check test', result: null }]);
    expect(note).toMatch(status === 'done' ? /^Imported: its gates were not run/ : /Too small/);
    expect((await project.api.listTasks()).tasks).toMatchObject([{ id: task, at: { commit_push: 'ready' } }]);

    expect((await refusal(project.api.commitPush({ task }))).code).toBe('gate_failed');
    project.write('mended', 'yes\n');
    await project.api.commitPush({ task });
    expect(committed(project)).toEqual(expect.arrayContaining(['mended', `${folder}/task.yaml`]));
  },
);

test('A commit asks about each file that was uncommitted at the import, and about no other', async () => {
  const project = rubyProject({ files: { 'old.rb': 'old\n' } });
  project.rubyTask(task, { workflow: 'quick', upTo: 'implement', steps: { implement: 'running' } });
  project.write('earlier work.rb', 'mine\n');
  project.write('README.md', '# A stranger was here\n');
  project.git('rm', '--quiet', 'old.rb');
  await project.import();
  project.git('add', '.owl', 'tasks');
  project.git('commit', '--quiet', '--message', 'Convert', '.owl', 'tasks');
  project.write('later.rb', 'mine\n');
  await project.api.completeStep({ task, step: 'implement' });

  const { code, details } = await refusal(project.api.commitPush({ task }));
  expect([code, details.paths]).toEqual(['commit_ambiguous', ['README.md', 'earlier work.rb', 'old.rb']]);
  await project.api.commitPush({ task, include: ['earlier work.rb', 'old.rb'], exclude: ['README.md'] });
  expect(committed(project).filter((path) => !path.startsWith('tasks/'))).toEqual([
    'earlier work.rb',
    'later.rb',
    'old.rb',
  ]);
  expect(project.git('status', '--porcelain', '--', '.', ':!tasks/index.yaml')).toBe(' M README.md');
});

test('A plan that was waiting for approval still waits, and one that was approved does not', async () => {
  const project = rubyProject();
  const approval = (text) => ({ plan_approval: { approved: true, plan_sha: sha(text) } });
  const waiting = { upTo: 'implement', require_plan_approval: true };
  project.rubyTask(task, waiting);
  project.rubyTask('TASK-0002', { ...waiting, ...approval(textOf('plan')) });
  project.rubyTask('TASK-0003', { ...waiting, ...approval('Another plan') });
  project.rubyTask('TASK-0004', { upTo: 'implement' });
  const { tasks } = await project.import();
  const plans = await Promise.all(tasks.map(async ({ id }) => (await project.steps(id)).plan));
  expect(plans).toEqual(['awaiting_approval', 'done', 'awaiting_approval', 'done']);
  await project.api.approve({ task, step: 'plan' });
  expect((await project.steps(task)).implement).toBe('ready');
});

test('An archived child of a live parent comes back, and the family goes to the archive together', async () => {
  const project = rubyProject();
  project.rubyTask(task, { workflow: 'composite_feature', upTo: 'archive' });
  project.rubyTask('TASK-0002', { parent_id: task, archived: true });
  project.rubyTask('TASK-0003', { parent_id: task, upTo: 'merge_docs', blocked_by: ['TASK-0002'] });
  project.rubyTask('TASK-0004', { workflow: 'composite_feature', archived: true });
  const kept = project.rubyTask('TASK-0005', { parent_id: 'TASK-0004', archived: true });
  project.commitAll();
  expect(notesOn(await project.import(), 'TASK-0002')).toMatch(/moves to tasks\/TASK-0002/);
  expect(project.read('tasks/TASK-0002/plan.md')).toBe(textOf('plan'));
  expect(project.replayed(kept).snapshot.context.archived_at).toBe('2026-03-04T17:30:00.000Z');
  expect((await project.api.next({ task })).action).toMatchObject({ task_id: 'TASK-0003', step_id: 'merge_docs' });

  expect((await project.drive(task)).kind).toBe('done');
  expect((await project.api.listTasks()).tasks).toEqual([]);
});

test('Links that would hold a task for ever are dropped and reported', async () => {
  const project = rubyProject({ git: false });
  project.rubyTask(task, { upTo: 'plan', parent_id: 'TASK-0404', blocked_by: ['TASK-0405'] });
  project.rubyTask('TASK-0002', { workflow: 'composite_feature', upTo: 'archive', parent_id: 'TASK-0003' });
  project.rubyTask('TASK-0003', { workflow: 'composite_feature', upTo: 'archive', parent_id: 'TASK-0003' });
  project.rubyTask('TASK-0004', { upTo: 'plan', parent_id: 'TASK-0002', blocked_by: ['TASK-0002'] });
  const report = await project.import();
  expect(notesOn(report, task)).toMatch(/TASK-0404 does not exist[^]*TASK-0405/);
  for (const id of [task, 'TASK-0004'])
    expect((await project.api.next({ task: id })).action.kind).toBe('dispatch_step');
  const parents = await Promise.all(report.tasks.map(async ({ id }) => (await summary(project, id)).parent_id));
  expect(parents).toEqual([null, 'TASK-0003', null, 'TASK-0002']);
});

test('A task keeps its own steps where the workflow has changed or gone', async () => {
  const project = rubyProject();
  const [brief, , , , review] = parse(workflows.feature).steps;
  const definitions = [
    brief,
    { id: 'apply', skill: 'owl-step-run', requires: ['brief'], context_file: 'apply.context.md', creates: ['notes'] },
    { ...review, requires: ['apply'], verify: undefined },
    { id: 'archive', requires: ['review_code'] },
  ];
  project.rubyTask(task, { definitions, upTo: 'apply' });
  project.rubyTask('TASK-0002', { workflow: 'retired', definitions, upTo: 'apply' });
  const report = await project.import();
  expect(report.left_out).toEqual([]);
  expect(notesOn(report, task)).toMatch(/owl task migrate TASK-0001/);
  expect(await project.steps(task)).toEqual({
    brief: 'done',
    apply: 'ready',
    review_code: 'pending',
    archive: 'pending',
  });
  expect((await project.api.status({ task })).steps[2].gates).toMatchObject([{ gate: 'check test' }]);
  for (const id of [task, 'TASK-0002']) expect((await project.drive(id)).kind).toBe('done');
});

test('Artifacts are taken as they are now: they decide conditions, and a later edit is drift', async () => {
  const feature = workflows.feature.replace('drift_policy: warn', 'when: { artifact: plan, matches: build }');
  const project = rubyProject({ git: false, flows: { feature } });
  project.write(`${project.rubyTask(task, { upTo: 'implement' })}/plan.md`, 'No heading, and much to build.\n');
  project.rubyTask('TASK-0002', { upTo: 'implement' });
  project.rubyTask('TASK-0003', { upTo: 'review_code' });
  const report = await project.import();
  expect(notesOn(report, task)).toMatch(/plan changed after step plan/);
  const statuses = await Promise.all(report.tasks.map(async ({ id }) => (await project.steps(id)).implement));
  expect(statuses).toEqual(['ready', 'skipped', 'done']);
  project.write(`tasks/${task}/plan.md`, 'Something else to build.\n');
  expect((await refusal(project.api.startStep({ task, step: 'implement' }))).code).toBe('artifact_drift');
});

test("A task in the form of 0.1, with the habits of Ruby's YAML, is read as Ruby read it", async () => {
  const text = `--- !ruby/hash:Hash
:id: TASK-0001
:title: !binary |-
  ${Buffer.from('Größe').toString('base64')}
:workflow: quick
:created_at: 2026-03-01 12:00:00.000000000 +03:00
:artifacts: &1 []
:steps:
- id: implement
  requires: *1
  status: :done
- id: commit_push
`;
  const project = rubyProject({ git: false, files: { [`tasks/${task}/task.yaml`]: text } });
  await project.import();
  expect(await summary(project)).toMatchObject({
    ...{ title: 'Größe', status: 'open', priority: 0, labels: [], blocked_by: [] },
    ...{ created_at: '2026-03-01T09:00:00.000Z', at: { commit_push: 'ready' } },
  });
});

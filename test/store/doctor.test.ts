import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { child, cloneOf, codeOf, create, familyProject, filesOf, listed, merge, statusOf } from '../family/fixtures.js';
import { project } from '../support/project.js';
import { refusal } from '../support/project.js';

const problems = async (p, input) => (await refusal(p.api.doctor(input))).details.problems;
const edit = (p, path, change) => p.write(path, change(p.read(path)));
const eventIds = async (p, task) => (await p.api.log({ task })).events.map(({ id }) => id);

async function halfDone() {
  const p = await familyProject();
  const task = await create(p);
  await p.api.startStep({ task, step: 'work' });
  await p.api.completeStep({ task, step: 'work' });
  return { p, task, record: `tasks/${task}/task.yaml`, log: `tasks/${task}/events.jsonl` };
}

test('files that were only saved differently are not damaged', async () => {
  const { p, task, record, log } = await halfDone();
  const asWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  edit(p, record, (text) => asWindows(`# Formatted\n${stringify(JSON.parse(text))}`));
  edit(p, log, (text) => asWindows(text.replace('\n', '\n  \n').trimEnd()));
  expect(await p.api.doctor()).toEqual({ problems: [], fixed: [] });
  await p.api.completeStep({ task, step: 'wrap' });
  expect([await statusOf(p, task), (await eventIds(p, task)).length]).toEqual(['done', 4]);
});

test.each([
  ['a status edited by hand', 'record', (text) => text.replace('"wrap": "ready"', '"wrap": "done"')],
  ['an empty record', 'record', () => ''],
  ['a record that is not text', 'record', () => Buffer.from([0xff, 0xfe, 0, 1])],
  ['a torn line at the end of the log', 'log', (text) => `${text}{"id":"abc","type":"step.sub`],
  ['a line that is there twice', 'log', (text) => `${text}${text.split('\n')[1]}\n`],
])('%s breaks only its task, which doctor rebuilds', async (_, file, change) => {
  const made = await halfDone();
  const { p, task } = made;
  const sound = await create(p);
  // The index notices a change to the record only.
  if (file === 'record') await listed(p);
  edit(p, made[file], change);
  expect(await codeOf(p.api.completeStep({ task, step: 'wrap' }))).toBe('task_damaged');
  expect(await p.api.listTasks()).toMatchObject({ tasks: [{ id: sound }], damaged: [{ task_id: task }] });
  const before = filesOf(p, task);
  expect(await problems(p)).toMatchObject([{ code: 'task_damaged', task_id: task }]);
  expect(filesOf(p, task)).toEqual(before);
  expect((await p.api.doctor({ fix: true })).fixed).toHaveLength(1);
  expect(await p.steps(task)).toEqual({ work: 'done', wrap: 'ready' });
  expect(await p.api.doctor()).toEqual({ problems: [], fixed: [] });
});

test('a torn line is kept in the log, and the files as they were in a backup', async () => {
  const { p, task, log } = await halfDone();
  edit(p, log, (text) => text.slice(0, -40));
  const before = filesOf(p, task);
  p.ok('doctor', '--fix');
  expect((await p.steps(task)).work).toBe('running');
  expect(p.read(log)).toContain(JSON.stringify(before[1].split('\n').at(-1)));
  const [backup] = fs.readdirSync(p.path('.owl/local/backup'));
  expect(p.read(`.owl/local/backup/${backup}/task.yaml`)).toBe(before[0]);
});

test('a garbled line under a sound record is reported, and costs no progress', async () => {
  const { p, task, log } = await halfDone();
  await p.api.completeStep({ task, step: 'wrap' });
  edit(p, log, (text) => text.split('\n').with(2, 'garbage').join('\n'));
  const before = filesOf(p, task);
  expect(await problems(p, { fix: true })).toMatchObject([{ message: expect.stringContaining('events.jsonl:3') }]);
  expect([filesOf(p, task), await statusOf(p, task)]).toEqual([before, 'done']);
});

test('a task without a log, or from a newer Owl, is kept and reported', async () => {
  const { p, task, record, log } = await halfDone();
  const newer = await create(p);
  edit(p, `tasks/${newer}/task.yaml`, (text) => text.replace('"format": 1', '"format": 99'));
  fs.rmSync(p.path(log));
  const before = [p.read(record), filesOf(p, newer)];
  expect((await problems(p, { fix: true })).map(({ task_id }) => task_id).sort()).toEqual([task, newer].sort());
  expect([p.read(record), filesOf(p, newer)]).toEqual(before);
});

test('a missing pin is put back if the workflow is still the same, and otherwise reported', async () => {
  const { p, task } = await halfDone();
  const before = filesOf(p, task);
  fs.rmSync(p.path('.owl/machines'), { recursive: true });
  expect(p.owl('status', task).error.code).toBe('task_damaged');
  await p.api.doctor({ fix: true });
  expect([p.ok('status', task).task.id, filesOf(p, task)]).toEqual([task, before]);
  fs.rmSync(p.path('.owl/machines'), { recursive: true });
  await p.workflow([{ id: 'other' }], { id: 'job' });
  expect(await problems(p, { fix: true })).toMatchObject([{ fix: expect.stringContaining('Restore .owl/machines/') }]);
});

test.each([
  ['conflict markers', []],
  ['a merge that git finds clean', ['--strategy-option=theirs']],
])("after %s, doctor keeps both sides' events and voids the repeat", async (_, options) => {
  const { p, task } = await halfDone();
  const other = cloneOf(p);
  await p.api.updateTask({ task, title: 'Ours' });
  await other.api.updateTask({ task, priority: 4 });
  for (const side of [p, other]) await side.api.completeStep({ task, step: 'wrap' });
  const events = [...(await eventIds(p, task)), ...(await eventIds(other, task))];
  expect(merge(p, other, { options })).toHaveLength(options.length ? 0 : 1);
  expect(await codeOf(p.api.status({ task }))).toBe('task_damaged');
  expect((await p.api.doctor({ fix: true })).fixed).toMatchObject([{ voided: [{ id: events.at(-1), step: 'wrap' }] }]);
  expect((await p.api.status({ task })).task).toMatchObject({ title: 'Ours', priority: 4, status: 'done' });
  expect(await eventIds(p, task)).toEqual(expect.arrayContaining(events));
});

test('two clones that each mend the same merge do not void the work between them', async () => {
  const { p, task } = await halfDone();
  const other = cloneOf(p);
  for (const side of [p, other]) await side.api.completeStep({ task, step: 'wrap' });
  p.commitAll();
  const commit = p.git('rev-parse', 'HEAD');
  merge(p, other);
  await p.api.doctor({ fix: true });
  merge(other, p, { commit });
  await other.api.doctor({ fix: true });
  merge(p, other);
  await p.api.doctor({ fix: true });
  expect(await statusOf(p, task)).toBe('done');
});

test('a task in two folders becomes one again, and loses no file', async () => {
  const { p, task } = await halfDone();
  await p.drive(task);
  fs.copySync(p.path('tasks', task), p.path('copy'));
  const { archived_to } = await p.api.archive({ task });
  fs.writeFileSync(`${archived_to}/notes.md`, 'Mine.\n');
  fs.moveSync(p.path('copy'), p.path('tasks', task));
  expect(await problems(p)).toMatchObject([{ message: expect.stringContaining('also in') }]);
  await p.api.doctor({ fix: true });
  expect([p.exists(`tasks/${task}`), await listed(p, { archived: true })]).toEqual([false, [task]]);
  expect(fs.readdirSync(archived_to, { recursive: true }).join()).toContain('notes.md');
});

test('an orphan and a missing dependency are reported, and their tasks are kept', async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  const [orphan, task] = [await child(p, parent), await create(p, 'job', { after: [parent] })];
  fs.rmSync(p.path('tasks', parent), { recursive: true });
  const found = (await problems(p, { fix: true })).map(({ code, task_id }) => `${code} ${task_id}`);
  expect(found.sort()).toEqual([`missing_dependency ${task}`, `orphan ${orphan}`]);
  await p.api.removeDependency({ task, on: parent });
  expect(await listed(p, { ready: true })).toEqual([orphan, task]);
});

test('a child that another clone added to a parent since archived follows it once it is finished', async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  await p.drive(await child(p, parent));
  const other = cloneOf(p);
  await p.drive(parent);
  const late = await child(other, parent);
  expect(merge(p, other)).toEqual([]);
  expect(await problems(p, { fix: true })).toMatchObject([{ code: 'orphan', task_id: late }]);
  await p.drive(late);
  await p.api.doctor({ fix: true });
  expect(await listed(p)).toEqual([]);
});

test('a cycle that a merge closed is reported once, with the command that opens it', async () => {
  const p = await familyProject();
  const [a, b] = [await create(p), await create(p)];
  const other = cloneOf(p);
  await p.api.addDependency({ task: a, on: b });
  await other.api.addDependency({ task: b, on: a });
  merge(p, other);
  const found = await problems(p);
  expect(found).toMatchObject([{ code: 'dependency_cycle' }]);
  p.ok(...found[0].fix.split(' ').slice(1));
  expect((await p.api.doctor()).problems).toEqual([]);
});

test('a dead claim is removed, and a live one stays', async () => {
  const p = await familyProject();
  const [dead, live] = [await create(p), await create(p)];
  for (const task of [dead, live]) await p.api.claimTask({ task });
  await p.expire(dead);
  expect(p.owl('doctor')).toMatchObject({
    exit: 1,
    error: { details: { problems: [{ code: 'dead_claim', task_id: dead }] } },
  });
  await p.api.doctor({ fix: true });
  expect([dead, live].map((task) => p.exists(`.git/owl/claims/${task}.json`))).toEqual([false, true]);
});

test('--fix rebuilds a task whose log was edited before its end, as replay advises', async () => {
  const p = await project();
  const task = (await p.api.createTask({ title: 'As created', start: true })).task.id;
  const log = `tasks/${task}/events.jsonl`;
  p.write(log, p.read(log).replace('As created', 'As edited'));
  expect(p.owl('replay', task, '--verify').error.fix).toBe('owl doctor --fix');
  expect(p.ok('doctor', '--fix').fixed).toMatchObject([{ task_id: task }]);
  expect(p.ok('replay', task, '--verify').title).toBe('As edited');
});

import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { sql } from '../support/database.js';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';
import { ARTIFACTS, backendOf, bytesIn, keyOf, moveIn, moveOut, onFiles, rowsOf, STEPS } from './move-support.js';

const BINARY = Buffer.from(Array.from({ length: 512 }, (_, at) => at % 256));

/** Tasks of every kind: archived under an earlier title, in a family, migrated, claimed, and with a handoff and a report. */
async function populate(p) {
  const archived = await p.task(STEPS, ARTIFACTS, { title: 'First title' });
  await p.drive(archived);
  await p.api.archive({ task: archived });
  const open = await p.task(STEPS, ARTIFACTS, { title: 'Ünïcode \u{1F989} "quoted"', label: ['a b'] });
  await p.drive(open, { until: 'build' });
  await p.workflow([...STEPS, { id: 'more' }], ARTIFACTS);
  await p.api.migrateTask({ task: open });
  await p.api.handoff({ task: open, summary: 'Go on.' });
  const parent = (await p.api.createTask({ title: 'Parent', workflow: 'composite_feature' })).task.id;
  const { token } = await p.api.claimTask({ task: open });
  return { archived, open, parent, token };
}

test('A move to the database and back leaves every byte as it was, and repeats change nothing.', async () => {
  const p = await onFiles();
  const { archived, open, parent, token } = await populate(p);
  const [name] = fs.readdirSync(p.path('tasks/archive'));
  fs.renameSync(p.path('tasks/archive', name), p.path('tasks/archive', name.replace('first-title', 'older-title')));
  p.write(`tasks/${open}/notes/deep/pictüre 1.png`, BINARY);
  p.write(`tasks/${open}/empty.txt`, '');
  fs.writeFileSync(p.path(`tasks/${open}/run.sh`), '#!/bin/sh\n', { mode: 0o755 });
  fs.mkdirSync(p.path(`tasks/${open}/nothing`));
  p.write(`.owl/local/reports/${open}/write.md`, 'A report.\n');
  p.commitAll();
  for (const file of ['task.yaml', 'events.jsonl'])
    p.write(`tasks/${parent}/${file}`, `\uFEFF${p.read(`tasks/${parent}/${file}`).replaceAll('\n', '\r\n')}`);
  p.write('.owl/config.yaml', `\uFEFF# Ours\n${p.read('.owl/config.yaml')}`);
  p.commitAll();
  const [files, config] = [bytesIn(p, 'tasks'), p.read('.owl/config.yaml')];
  const views = async () => ({
    list: await p.api.listTasks({ all: true }),
    current: await p.api.currentTask(),
    logs: await Promise.all([archived, open, parent].map((task) => p.api.log({ task }))),
  });
  const before = await views();

  const seen = [];
  const result = await moveIn(p, {}, { onProgress: ({ lastLine }) => seen.push(lastLine) });
  expect(result).toMatchObject({ moved: true, copied: { tasks: 3 }, set_aside: [] });
  expect(result.commit).toContain('tasks');
  expect(seen).toContain('Copying and verifying: 3 of 3');
  expect(p.exists(`tasks/${open}`)).toBe(false);
  expect(fs.readFileSync(`${result.backup}/tasks/${open}/notes/deep/pictüre 1.png`)).toEqual(BINARY);
  expect(await views()).toEqual(before);
  expect(await p.api.doctor()).toMatchObject({ problems: [] });
  expect(await p.api.replay({ all: true })).toMatchObject({ total: 3 });
  const rows = await rowsOf(p);
  expect(await moveIn(p)).toMatchObject({ moved: false, backup: null });
  expect(await rowsOf(p)).toEqual(rows);

  fs.rmSync(p.path('.owl/local/reports'), { recursive: true });
  fs.rmSync(p.path('.git/owl/claims'), { recursive: true });
  expect(await moveOut(p)).toMatchObject({ moved: true, copied: result.copied, set_aside: [] });
  expect(await moveOut(p)).toMatchObject({ moved: false, backup: null });
  expect(p.git('status', '--porcelain')).toBe('');
  expect([bytesIn(p, 'tasks'), p.read('.owl/config.yaml')]).toEqual([files, config]);
  expect(p.read(`.owl/local/reports/${open}/write.md`)).toBe('A report.\n');
  expect(await views()).toEqual(before);
  expect((await refusal(p.api.startStep({ task: open, step: 'build' }))).code).toBe('lease_held');
  await p.api.startStep({ task: open, step: 'build' }, { token });
});

test('A move to files and back leaves every task equal, and a claim goes on working.', async () => {
  const p = await project();
  const { open, token } = await populate(p);
  const rows = await rowsOf(p);
  await moveOut(p);
  expect(await p.api.replay({ all: true })).toMatchObject({ total: 3 });
  await moveIn(p);
  const withoutMicroseconds = (all) => JSON.stringify(all).replace(/(\d\d:\d\d:\d\d)\.\d+(?=[+-]\d\d:)/g, '$1');
  expect(withoutMicroseconds(await rowsOf(p))).toBe(withoutMicroseconds(rows));
  expect((await refusal(p.api.startStep({ task: open, step: 'build' }))).code).toBe('lease_held');
  await p.api.startStep({ task: open, step: 'build' }, { token });
});

test('A family and a log with void events move whole.', async () => {
  const p = await onFiles();
  const parent = (await p.api.createTask({ title: 'Parent', workflow: 'composite_feature' })).task.id;
  const child = (await p.api.createChild({ parent, title: 'Child', workflow: 'feature' })).task.id;
  const task = await p.task([{ id: 'a' }]);
  await p.api.abandonTask({ task, reason: 'No need.' });
  const log = `tasks/${task}/events.jsonl`;
  const stray = { ...JSON.parse(p.read(log).split('\n')[1]), id: 'stray', type: 'step.started', step: 'a' };
  p.write(log, `${p.read(log)}${JSON.stringify(stray)}\n`);
  await p.api.doctor({ fix: true });
  expect(p.read(log)).toMatch(/"void":\[".+"]/);
  const [files, events] = [bytesIn(p, 'tasks'), await p.api.log({ task })];
  await moveIn(p);
  expect(await p.api.log({ task })).toEqual(events);
  expect(JSON.stringify(await p.api.taskTree({ task: parent }))).toContain(child);
  await moveOut(p);
  expect(bytesIn(p, 'tasks')).toEqual(files);
});

test('An artifact outside its folder reaches another machine, in both directions.', async () => {
  const p = await onFiles();
  const outside = { artifacts: { brief: { type: 'brief', storage: { role: 'docs', path: '{{task.id}}.md' } } } };
  const task = await p.task(STEPS, outside);
  p.write('.gitignore', '/docs/TASK-*\n');
  await p.drive(task, { until: 'build' });
  await moveIn(p);
  const [reader, mover] = [p.clone(), p.clone()];
  await reader.api.status({ task });
  await moveOut(mover);
  for (const other of [reader, mover]) expect(other.read(`docs/${task}.md`)).toBe(p.read(`docs/${task}.md`));
});

test('Drafts survive a move to files, and do not shadow later work after a move back.', async () => {
  const p = await project();
  const task = await p.task(STEPS, ARTIFACTS);
  await p.api.startStep({ task, step: 'write' });
  await p.artifact(task, 'brief', 'A draft.\n');
  p.write(`.owl/copies/${task}/notes/idea.txt`, 'An idea.\n');
  await moveOut(p);
  expect([p.read(`tasks/${task}/brief.md`), p.read(`tasks/${task}/notes/idea.txt`)]).toEqual([
    'A draft.\n',
    'An idea.\n',
  ]);
  await p.artifact(task, 'brief');
  await p.api.completeStep({ task, step: 'write' });
  fs.rmSync(p.path(`tasks/${task}/notes`), { recursive: true });
  p.write(`.owl/copies/${task}/brief.md`, 'Stale.\n');
  await moveIn(p);
  await p.api.status({ task });
  expect(p.read(`.owl/copies/${task}/brief.md`)).toBe(samples.brief);
  expect(p.exists(`.owl/copies/${task}/notes`)).toBe(false);
});

test('An edit of a copy that another machine has since replaced is set aside, and named.', async () => {
  const p = await project();
  const task = await p.task(STEPS, ARTIFACTS);
  await p.artifact(task, 'brief', 'Mine.\n');
  const other = p.clone();
  await other.drive(task, { until: 'build' });
  const { set_aside } = await moveOut(p);
  expect(p.read(`tasks/${task}/brief.md`)).toBe(other.read(`.owl/copies/${task}/brief.md`));
  expect(set_aside.map((path) => fs.readFileSync(path, 'utf8'))).toEqual(['Mine.\n']);
});

test.each([
  ['a link', (folder) => fs.symlinkSync('../../README.md', `${folder}/link.md`), 'link.md is a link'],
  ['a large file', (folder) => fs.writeFileSync(`${folder}/big`, Buffer.alloc(11 << 20)), 'limit of 10 MB'],
  ['an ignored secret', (folder) => fs.writeFileSync(`${folder}/.env`, 'A=b\n'), '.env looks like a secret'],
  ['a damaged record', (folder) => fs.writeFileSync(`${folder}/task.yaml`, '<<<<<<< ours\n'), 'is damaged'],
  ['a missing pin', (folder) => fs.emptyDirSync(`${folder}/../../.owl/machines`), 'pinned workflow'],
  [
    'a log that replays to something else',
    (folder) => {
      const log = `${folder}/events.jsonl`;
      fs.writeFileSync(log, fs.readFileSync(log, 'utf8').replace('"title":"A task"', '"title":"Another"'));
    },
    'replays to "Another"',
  ],
])('A task with %s stops the move, and both stores stay as they were.', async (_, spoil, message) => {
  const p = await onFiles({ files: { '.gitignore': '.env\n', 'README.md': '# Sample\n' } });
  await p.task(STEPS, ARTIFACTS, { title: 'Sound' });
  const task = await p.task(STEPS, ARTIFACTS);
  spoil(p.path('tasks', task));
  p.commitAll();
  expect(await refusal(moveIn(p))).toMatchObject({ code: 'move_failed', message: expect.stringContaining(message) });
  expect(p.git('status', '--porcelain')).toBe('');
  expect(Object.values(await rowsOf(p)).flat()).toEqual([]);
});

test('A task that is damaged in the database stops a move to files.', async () => {
  const p = await project();
  await p.task(STEPS, ARTIFACTS);
  const task = await p.task(STEPS, ARTIFACTS);
  await sql('DELETE FROM owl_events WHERE project = $1 AND task_id = $2', [await keyOf(p), task]);
  expect(await refusal(moveOut(p))).toMatchObject({ code: 'move_failed', details: { task_id: task } });
  expect(await backendOf(p)).toBe('postgres');
  expect(fs.readdirSync(p.path('tasks')).filter((name) => name.startsWith('TASK-'))).toEqual([]);
});

test('The command gives a project its key, says what to commit, and is for a person with a database.', async () => {
  const p = await project({ backend: 'filesystem' });
  const task = await p.task(STEPS, ARTIFACTS);
  p.commitAll();
  const move = ['store', 'move', '--to', 'postgres'];
  expect(p.owl(...move, { env: { OWL_RUN: '1' } }).error.code).toBe('human_required');
  expect(p.owl(...move, { env: { OWL_DATABASE_URL: '' } }).error.code).toBe('store_refused');
  const { stdout } = p.run(move);
  expect(stdout).toContain('Copied and verified: 1 task, 1 event and 0 files.');
  p.git(.../git (add .*)/.exec(stdout)[1].split(' '));
  p.git('commit', '--quiet', '--message', 'Move');
  expect(p.git('status', '--porcelain')).toBe('');
  expect(await keyOf(p)).toMatch(/^p[0-9a-f]{20}$/);
  expect(p.clone().ok('status', task).task.id).toBe(task);
});

import { expect, test } from 'vitest';
import { withLock } from '../../src/store/filesystem/lock.js';
import { create, familyProject, filesOf } from '../family/fixtures.js';

const DIE_AT_COMMIT = `
  const fs = require('node:fs');
  const { unlinkSync } = fs;
  fs.unlinkSync = (path) => (path.endsWith('journal.json') ? process.kill(process.pid, 'SIGKILL') : unlinkSync(path));`;

/** A project in which a change was killed with all its files written, just before it removed the journal. */
async function interrupted() {
  const p = await familyProject();
  p.write('die.cjs', DIE_AT_COMMIT);
  const task = await create(p);
  const before = filesOf(p, task);
  const env = { NODE_OPTIONS: '--require ./die.cjs' };
  expect(p.run(['step', 'complete', task, 'work'], { env }).signal).toBe('SIGKILL');
  expect(filesOf(p, task)).not.toEqual(before);
  return { p, task, before };
}

test('doctor reports an interrupted change, which is taken back to the byte', async () => {
  const { p, task, before } = await interrupted();
  expect((await p.api.doctor()).fixed).toMatchObject([{ code: 'interrupted_change' }]);
  expect(filesOf(p, task)).toEqual(before);
});

test('recovery leaves a file alone that someone has changed since the kill', async () => {
  const { p, task } = await interrupted();
  p.write(`tasks/${task}/task.yaml`, 'Mine.\n');
  await p.api.listTasks();
  expect([p.read(`tasks/${task}/task.yaml`), p.exists('.owl/local/journal.json')]).toEqual(['Mine.\n', false]);
});

test('a reader does not wait for the lock, and a writer does', async () => {
  const p = await familyProject();
  const task = await create(p);
  const { writing } = await withLock(p.path('.owl/local/lock'), async () => {
    const writing = p.start('step', 'complete', task, 'work');
    await p.start('task', 'list');
    expect((await p.start('status', task)).steps[0].status).toBe('ready');
    return { writing };
  });
  expect((await writing).step.status).toBe('done');
});

test('stored files hold no absolute path', async () => {
  const p = await familyProject();
  const task = await p.task([{ id: 'work', gates: [{ check: 'test' }] }]);
  await p.drive(task);
  expect(filesOf(p, task).join()).not.toContain(p.root);
});

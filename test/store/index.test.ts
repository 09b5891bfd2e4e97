import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { child, cloneOf, create, familyProject, listed, merge } from '../family/fixtures.js';

test('the list follows a pull, a checkout and a deleted folder', async () => {
  const p = await familyProject();
  const first = await create(p);
  const other = cloneOf(p);
  expect(await listed(p, { status: 'open' })).toEqual([first]);
  p.git('branch', 'before');
  await other.drive(first);
  const second = await create(other);
  merge(p, other);
  expect(await listed(p, { status: 'open' })).toEqual([second]);
  p.git('switch', '--quiet', 'before');
  expect(await listed(p, { status: 'open' })).toEqual([first]);
  expect(p.git('status', '--porcelain')).toBe('');
  fs.rmSync(p.path('tasks', first), { recursive: true });
  expect(await listed(p)).toEqual([]);
});

test('an index that is gone or holds garbage is made again', async () => {
  const p = await familyProject();
  const task = await create(p);
  await listed(p);
  const sound = p.read('tasks/index.yaml');
  fs.rmSync(p.path('tasks/index.yaml'));
  expect(await listed(p)).toEqual([task]);
  const strange = JSON.stringify({ ...JSON.parse(sound), tasks: [null, 7] });
  for (const garbage of ['', 'null', '<<<<<<< HEAD', sound.slice(0, 60), strange, Buffer.from([0xff, 0])]) {
    p.write('tasks/index.yaml', garbage);
    expect(await listed(p)).toEqual([task]);
    expect(p.read('tasks/index.yaml')).toBe(sound);
  }
});

test('a folder that git left behind for an untracked file is no task', async () => {
  const p = await familyProject();
  p.write('tasks/TASK-AAAAAA/notes.md', 'Left over.\n');
  expect(await p.api.listTasks()).toEqual({ tasks: [], total: 0, current: null });
});

test("a parent's children follow a pull and a checkout, whatever has become of their cache", async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  const first = await child(p, parent);
  const children = async () => (await p.api.status({ task: parent })).children.map(({ id }) => id);
  const other = cloneOf(p);
  p.git('branch', 'before');
  const second = await child(other, parent);
  merge(p, other);
  expect(await children()).toEqual([first, second]);
  p.git('switch', '--quiet', 'before');
  expect(await children()).toEqual([first]);
  for (const garbage of ['', 'null', '[7]', '{"TASK-']) {
    p.write('.owl/local/parents.json', garbage);
    expect(await children()).toEqual([first]);
  }
});

import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { findRepository } from '../../src/project/repository.js';
import { commitOnly, uncommittedPaths } from '../../src/system/commit.js';
import { WorkingTree } from '../../src/system/working-tree.js';
import { Project, scratch } from '../support/project.js';

function repository(prefix = '') {
  const p = new Project(scratch('owl-trees-'));
  p.git('init', '--initial-branch=main');
  p.git('config', 'user.name', 'A');
  p.git('config', 'user.email', 'a@example.invalid');
  for (const path of ['outside', `${prefix}code`, `${prefix}part/file`, `${prefix}tasks/TASK-A/task.yaml`])
    p.write(path, 'first\n');
  p.commitAll();
  return { p, found: findRepository(p.path(prefix || '.')) };
}

const states = {
  'is that commit': () => undefined,
  'has a file in place of a folder': (p, prefix) => {
    fs.rmSync(p.path(`${prefix}part`), { recursive: true });
    p.write(`${prefix}part`, 'A file.\n');
    p.git('add', '--all');
  },
  'intends to add a file': (p, prefix) => {
    p.write(`${prefix}new`, 'New.\n');
    p.git('add', '--intent-to-add', '.');
  },
  'has files with odd names': (p, prefix) => {
    for (const name of ['é "a"', ':100644 b\tc\nd']) p.write(`${prefix}${name}`, 'New.\n');
    p.git('add', '--all');
  },
  'has conflicts': (p, prefix) => {
    for (const branch of ['one', 'two']) {
      p.git('switch', '--quiet', '--create', branch, 'main');
      for (const path of ['outside', `${prefix}code`]) p.write(path, `${branch}\n`);
      p.commitAll();
    }
    expect(() => p.git('merge', 'one')).toThrow();
  },
};

test.each(Object.keys(states).flatMap((state) => ['', 'app/'].map((prefix) => [state, prefix])))(
  "a commit's tree has its code alone where the user's index %s, in the folder '%s'",
  async (state, prefix) => {
    const { p, found } = repository(prefix);
    states[state](p, prefix);
    const tree = new WorkingTree(found, ['tasks/TASK-*'], scratch('owl-cache-'));
    const blobs = async (commit) => Object.fromEntries(await tree.blobs({ hash: await tree.ofCommit(commit) }));
    const first = p.git('rev-parse', 'main:outside');
    expect(await blobs(p.git('rev-parse', 'main'))).toEqual({
      code: first,
      'part/file': first,
      ...(!prefix && { outside: first }),
    });
    expect([await blobs('1'.repeat(40)), await blobs(undefined)]).toEqual([{}, {}]);
  },
);

test('the paths that are wanted are names, and one that leads out of the project or through a link is no error', async () => {
  const { p, found } = repository();
  for (const path of ['[a]', 'a', 'part/new']) p.write(path, 'New.\n');
  fs.symlinkSync('part', p.path('link'), 'junction');
  expect(await uncommittedPaths(found, ['[a]', 'part', '../elsewhere', '', 'link/new'])).toEqual(['[a]', 'part/new']);
});

test.each(['', 'app/'])(
  "an empty file that git intends to add is a file like any other, in the folder '%s'",
  async (prefix) => {
    const { p, found } = repository(prefix);
    const tree = new WorkingTree(found, ['tasks/TASK-*'], scratch('owl-cache-'));
    const before = await tree.snapshot();
    p.write(`${prefix}empty`, '');
    p.git('add', '--intent-to-add', '.');
    for (const look of ['first', 'second'])
      expect([look, await tree.changed(before, await tree.snapshot())]).toEqual([look, ['empty']]);

    p.commitAll();
    p.git('rm', '--cached', `${prefix}empty`);
    p.git('add', '--intent-to-add', '.');
    expect(await tree.changed(before, await tree.head())).toEqual(['empty']);
    p.write(`${prefix}code`, 'second\n');
    await commitOnly(found, scratch(), { message: 'Edit', paths: ['code'], removed: [], texts: new Map() });
    expect(p.git('show', '--name-only', '--format=')).toBe(`${prefix}code`);
  },
);

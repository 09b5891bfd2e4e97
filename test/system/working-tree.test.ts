import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { findRepository } from '../../src/project/repository.js';
import { WorkingTree } from '../../src/system/working-tree.js';
import { project, refusal, scratch } from '../support/project.js';

it('reads a file whose time alone has changed just once, and still sees the next edit', async () => {
  const p = await project({ files: { 'a.txt': 'one', '.gitattributes': 'a.txt filter=count\n' } });
  p.commitAll();
  const log = `${scratch()}/reads`;
  const task = await p.task(
    [
      { id: 'look', writes: 'none' },
      { id: 'again', writes: 'none' },
    ],
    {},
    { start: true },
  );
  p.git('config', 'filter.count.clean', `echo >> ${log}; cat`);
  const yesterday = new Date(Date.now() - 24 * 3600_000);
  fs.utimesSync(p.path('a.txt'), yesterday, yesterday);
  await p.api.completeStep({ task, step: 'look' });
  expect(fs.existsSync(log)).toBe(true);
  fs.rmSync(log);
  await p.api.startStep({ task, step: 'again' });
  expect(fs.existsSync(log)).toBe(false);

  p.write('a.txt', 'two');
  expect((await refusal(p.api.completeStep({ task, step: 'again' }))).details.paths).toEqual(['a.txt']);
});

it('sees an edit that is made just after git has read the file, in the same second and of the same size', async () => {
  const p = await project({ files: { 'a.txt': 'one', 'z.txt': 'one', '.gitattributes': 'z.txt filter=slow\n' } });
  const tree = new WorkingTree(findRepository(p.root), ['.owl'], scratch());
  // A change of ctime would give the edit away, except within one second.
  p.git('config', 'core.trustctime', 'false');
  p.commitAll();
  const before = await tree.snapshot();
  const soon = new Date(Date.now() + 2000);
  for (const path of ['a.txt', 'z.txt']) fs.utimesSync(p.path(path), soon, soon);
  p.git('config', 'filter.slow.clean', 'printf two > a.txt; touch -r z.txt a.txt; sleep 3; cat');
  await tree.snapshot();
  p.git('config', '--unset', 'filter.slow.clean');
  expect(await tree.changed(before, await tree.snapshot())).toEqual(['a.txt']);
});

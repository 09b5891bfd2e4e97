import fs from 'fs-extra';
import { expect, it } from 'vitest';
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

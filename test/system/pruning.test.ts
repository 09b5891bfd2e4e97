import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';

it('copies of uncommitted files go after a month, unless an open task is measured against them', async () => {
  const p = await project();
  const folder = p.path('.owl/local/trees');
  const files = () =>
    fs
      .readdirSync(folder, { recursive: true, withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? `${entry.parentPath}/${entry.name}` : []));
  const isKept = (text) => files().some((path) => fs.readFileSync(path, 'latin1').includes(text));
  const finishOne = async () => p.drive(await p.task([{ id: 'a' }], { id: 'quick' }));

  p.write('deep/old.txt', 'of a finished task');
  await finishOne();
  fs.rmSync(p.path('deep/old.txt'));
  p.write('deep/draft.txt', 'of an open task');
  const open = await p.task([{ id: 'look', writes: 'none' }], {}, { start: true });
  p.write('deep/draft.txt', 'as it is now');
  await finishOne();
  expect(['of a finished task', 'of an open task'].map(isKept)).toEqual([true, true]);

  const longAgo = new Date(Date.now() - 40 * 24 * 3600_000);
  for (const path of files()) fs.utimesSync(path, longAgo, longAgo);
  await finishOne();
  expect(['of a finished task', 'of an open task', 'as it is now'].map(isKept)).toEqual([false, true, true]);
  expect((await refusal(p.api.completeStep({ task: open, step: 'look' }))).details.paths).toEqual(['deep/draft.txt']);
});

// What a move tells other machines about the code of open tasks.
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { refusal } from '../support/project.js';
import { moveIn, onFiles } from './move-support.js';

const APP = 'export const a = 1;\n';

/** A task on files that has written app.js, and stands before `until`. */
async function begun(until) {
  const p = await onFiles();
  const task = await p.task([{ id: 'code' }, { id: 'review' }, { id: 'ship' }]);
  p.commitAll();
  await p.drive(task, { until, work: { code: () => p.write('app.js', APP) } });
  return { p, task };
}

/** Another machine, which gets the result of the move and none of the code. */
function withoutCode(p) {
  p.write('.git/info/exclude', '*.js\n');
  const other = p.clone();
  p.write('.git/info/exclude', '');
  return other;
}

const lackedBy = async (other, task, step) =>
  (await refusal(other.api.startStep({ task, step }))).details.lacking.paths;

test('Another machine starts no step until it has the code that a task wrote before its move.', async () => {
  const { p, task } = await begun('review');
  await moveIn(p);
  const other = withoutCode(p);
  expect(await lackedBy(other, task, 'review')).toEqual(['app.js']);
  other.write('app.js', APP);
  await other.api.startStep({ task, step: 'review' });
});

test.each([
  ['code', ['draft.js']],
  ['review', ['app.js', 'draft.js']],
])('Another machine does not take over the running step %s without its latest edits.', async (step, paths) => {
  const { p, task } = await begun(step);
  await p.api.startStep({ task, step });
  p.write('draft.js', 'export const b = 2;\n');
  await moveIn(p);
  expect(await lackedBy(withoutCode(p), task, step)).toEqual(paths);
});

test('No machine waits for edits that were undone after the move.', async () => {
  const { p, task } = await begun('review');
  await p.api.startStep({ task, step: 'review' });
  p.write('app.js', `${APP}console.log(a);\n`);
  p.write('draft.js', 'export const b = 2;\n');
  await moveIn(p);
  p.write('app.js', APP);
  fs.rmSync(p.path('draft.js'));
  await p.api.completeStep({ task, step: 'review' });
  const other = withoutCode(p);
  expect(await lackedBy(other, task, 'ship')).toEqual(['app.js']);
  other.write('app.js', APP);
  await other.api.startStep({ task, step: 'ship' });
  expect(await lackedBy(withoutCode(p), task, 'ship')).toEqual(['app.js']);
});

test('A clone that never had the working trees of an open task moves it in.', async () => {
  const { p, task } = await begun('review');
  const other = p.clone();
  await moveIn(other);
  await other.clone().api.startStep({ task, step: 'review' });
});

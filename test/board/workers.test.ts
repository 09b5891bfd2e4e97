import { expect, it } from 'vitest';
import { withAgent } from '../run/stand-in.js';
import { startWorker, waitsForGo } from '../run/worker.js';
import { databaseUrl, Project, scratch } from '../support/project.js';
import { browse, serve } from './board.js';

it('shows the workers of every checkout as they come, work and go', async (test) => {
  const { page, shows, faults } = await browse(test);
  const p = await withAgent(waitsForGo);
  await p.task([{ id: 'build' }], {}, { title: 'Limit <b>requests</b>' });
  // On files, the checkouts that share tasks' claims are the worktrees of one clone.
  const other = databaseUrl ? p.clone() : new Project(scratch());
  if (!databaseUrl) {
    p.commitAll();
    p.git('worktree', 'add', '--quiet', '--detach', other.root);
  }
  await page.goto(`${(await serve(p)).url}#/workers`);
  await shows('No worker is running');

  const busy = startWorker(p);
  const idle = startWorker(other, { args: ['--label', 'docs'], env: { OWL_ACTOR: '<i>build-2</i>' } });
  await page.getByRole('link', { name: 'Limit <b>requests</b>' }).waitFor();
  await shows('No task labelled docs has work for it.');
  await shows('<i>build-2</i>');
  await page.getByRole('link', { name: 'Workers 2' }).waitFor();
  p.tell('go');
  await shows('No task has work for it.');
  await Promise.all([busy.stop(), idle.stop()]);
  await shows('No worker is running');
  expect(faults).toEqual([]);
});

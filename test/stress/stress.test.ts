// The short form of `npm run stress`. Its timings are left to the long form.
import { expect, test } from 'vitest';
import { clones } from '../../bench/stress/clones.js';
import { contention } from '../../bench/stress/contention.js';
import { faults } from '../../bench/stress/faults.js';

test('agents that create, claim and complete at once lose nothing and share no task', async () => {
  const { violations, figures } = await contention({ processes: 8, rounds: 2 });
  expect(violations).toEqual([]);
  expect(figures).toContainEqual(['Tasks created, claimed, completed', '16, 16, 16']);
});

test('after a kill, a full disk or a failing rename, the next command sees all or nothing', async () => {
  const { violations, figures } = await faults({ kills: 16, errors: 10, seed: 1 });
  expect(violations).toEqual([]);
  expect(figures).toContainEqual(['Trials with `kill -9`', 16]);
});

test('two clones merge cleanly, and only a task that both advanced needs mending', async () => {
  const { violations, figures } = await clones({ each: 2 });
  expect(violations).toEqual([]);
  expect(figures).toContainEqual(['Children that the parent sees as done', '4 of 4']);
});

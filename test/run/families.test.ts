import { describe, expect, test } from 'vitest';
import { artifacts, withAgent } from './stand-in.js';

const decomposition = (order) =>
  `## Goal\n\nThree files.\n\n## Children\n\n### A\n\nThe first.\n\n### B\n\nThe second.\n\n### C\n\nThe third.\n\n## Order\n\n${order}\n`;

async function family(p, order = '1. A, B\n2. C') {
  await p.workflow([{ id: 'build' }, { id: 'commit', action: 'commit' }], { id: 'part' });
  const task = await p.task(
    [
      { id: 'split', creates: ['decomposition'] },
      { id: 'join', requires_children: true },
    ],
    { kind: 'composite_task', allowed_children: ['part'], ...artifacts('decomposition') },
  );
  await p.artifact(task, 'decomposition', decomposition(order));
  p.commitAll();
  return task;
}

const built = (p) => p.calls().filter(({ env }) => env.OWL_STEP === 'build');

describe('a composite task', () => {
  test('gets its children from the decomposition, and independent ones run side by side in worktrees', async () => {
    const p = await withAgent(async ({ bundle, note, notes, spawnSync, step, write }) => {
      if (step !== 'build') return;
      const { title } = bundle.task;
      note('met', title);
      // A and B each wait for the other, so they end only if they run at once.
      while (notes('met').length < 2) await new Promise((resolve) => setTimeout(resolve, 20));
      note('saw', [title, spawnSync('git', ['ls-files', '*.txt'], { encoding: 'utf8' }).stdout]);
      write(`${title}.txt`, title);
    });
    const task = await family(p);
    const { action, turns } = await p.go(task, '--parallel', '3', '--step-minutes', '1');
    expect(action).toMatchObject({ kind: 'done', task_id: task });
    expect(new Set(built(p).map(({ cwd }) => cwd)).size).toBe(3);
    expect(built(p).map(({ env }) => env.OWL_TOKEN.split('.')[0])).toEqual(built(p).map(({ env }) => env.OWL_TASK));
    expect(p.notes('saw').at(-1)).toEqual(['C', 'A.txt\nB.txt\n']);
    expect(turns.filter(({ outcome }) => outcome === 'promoted')).toHaveLength(3);
    expect(p.git('ls-files', '*.txt')).toBe('A.txt\nB.txt\nC.txt');
  });

  test('has children without worktrees done one at a time, whatever --parallel says', async () => {
    const p = await withAgent(async ({ bundle, note, owl, step, write }) => {
      if (step === 'split') owl('task', 'child', 'create', '--from', 'decomposition');
      if (step !== 'build') return;
      note('times', 'start');
      await new Promise((resolve) => setTimeout(resolve, 200));
      write(`${bundle.task.title}.txt`, 'x');
      note('times', 'end');
    });
    const task = await family(p);
    expect((await p.go(task, '--parallel', '3')).action.kind).toBe('done');
    expect(p.notes('times').join(' ')).toBe('start end start end start end');
    expect(built(p).map(({ cwd }) => cwd)).toEqual(Array(3).fill(p.root));
  });

  test("goes on past a child that is stopped, and ends with that child's card", async () => {
    const p = await withAgent(({ bundle, step, write }) => {
      if (bundle.task.title === 'A') process.exit(1);
      if (step === 'build') write('B.txt', 'x');
    });
    await family(p);
    const { exit, action } = await p.go();
    expect(
      built(p)
        .map(({ bundle }) => bundle.task.title)
        .sort(),
    ).toEqual(['A', 'A', 'A', 'B']);
    expect([exit, action.blocker, action.step_id]).toEqual([0, 'step_stopped', 'build']);
  });

  test('ends with the conflict of a slice that cannot be merged, and keeps its work', async () => {
    const p = await withAgent(({ bundle, step, write }) => step === 'build' && write('same.txt', bundle.task.title));
    const task = await family(p);
    expect((await p.go(task, '--parallel', '2')).error.code).toBe('promote_conflict');
    expect(p.git('worktree', 'list').split('\n')).toHaveLength(3);
    expect((await p.api.status({ task })).claim).toBeUndefined();
  });
});

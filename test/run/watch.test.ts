import { hostname } from 'node:os';
import { describe, expect, test } from 'vitest';
import { project, refusal } from '../support/project.js';
import { isRunning, withAgent } from './stand-in.js';
import { startWorker, until, waitsForGo } from './worker.js';

const writesCode = ({ write, env, step }) => step === 'build' && write(`${env.OWL_TASK}.txt`, 'Ours\n');
const DELIVERY = [{ id: 'build' }, { id: 'commit', action: 'commit' }];

/** Starts a worker, and has another clone push a file while the worker's agent waits. */
async function outraced(p, file) {
  const other = p.clone();
  const worker = startWorker(p);
  await until(() => p.calls().length);
  other.write(file, 'Theirs\n');
  other.commitAll();
  other.git('push', '--quiet');
  p.tell('go');
  return { other, worker };
}

describe('a worker', () => {
  test('goes on past tasks that wait, fail or are refused, takes new ones, and ends cleanly on a signal', async () => {
    const p = await withAgent(({ step, say }) => step === 'doomed' && say({ fail: 'No way' }), { check: null });
    const ours = { label: ['ours'] };
    const refused = await p.task(
      [{ id: 'a', gates: [{ check: 'test' }] }],
      { id: 'refused' },
      { ...ours, priority: 9 },
    );
    const waits = await p.task([{ id: 'a', gates: [{ approve: 'Fine?' }] }, { id: 'b' }], { id: 'waits' }, ours);
    const fails = await p.task([{ id: 'doomed', on_fail: { max_attempts: 1 } }], { id: 'fails' }, ours);
    const others = await p.task([{ id: 'a' }]);
    const worker = startWorker(p, { args: ['--label', 'ours'] });
    await worker.says(`No task labelled ours has work for it. ${refused} is set aside`);
    expect([await p.steps(fails), await p.steps(others)]).toEqual([{ doomed: 'stopped' }, { a: 'ready' }]);
    expect(p.owl('run', '--watch', '--agent', 'standin')).toMatchObject({ exit: 2, error: { code: 'busy' } });

    await p.api.approve({ task: waits, step: 'a' });
    await worker.says(`${waits} b (builder`);
    await until(() => worker.log.split('has work for it').length === 3);
    expect(await worker.stop()).toBe(0);
    expect(worker.summary).toContain('Tasks: 1 done, 2 waiting, 1 set aside, 0 taken over.');
    expect((await p.api.log({ task: waits })).events.at(-1).by).toBe(`${hostname()}:${p.root}`);
  });

  test('ends its agent and frees its task on a signal, at no cost', async () => {
    const p = await withAgent(waitsForGo);
    const task = await p.task([{ id: 'build' }]);
    const running = p.go('--watch');
    await until(() => p.calls().length);
    running.child.kill('SIGINT');
    expect(await running).toMatchObject({ exit: 0, turns: [{ outcome: 'cut_short' }], spent: { attempts: 1 } });
    expect([isRunning(p.calls()[0].pid), await p.attempts(task, 'build')]).toEqual([false, 0]);
    expect((await p.api.claimTask({ next: true })).task_id).toBe(task);
  });

  test('ends at its ceiling, before it touches another task', async () => {
    const p = await withAgent(() => {});
    const [, second] = [await p.task([{ id: 'a' }], {}, { priority: 1 }), await p.task([{ id: 'a' }])];
    const { exit, error } = await p.go('--watch', '--max-attempts', '1');
    expect([exit, error.details.reason, error.details.worker.tasks.done]).toEqual([1, 'max_attempts', 1]);
    expect(await p.steps(second)).toEqual({ a: 'ready' });
  });

  test('goes on past 50 agents when it is given no ceiling', async () => {
    const p = await project();
    await p.api.setConfig({ key: 'settings.agents.quick.command', value: '["true"]' });
    const workflow = await p.workflow(
      [{ id: 'a' }, { id: 'b' }, { id: 'c' }].map((step) => ({ ...step, context: 'Do it.' })),
    );
    for (let made = 0; made < 18; made++) await p.api.createTask({ title: 'Work', workflow });
    const running = p.start('run', '--watch', '--agent', 'quick');
    await expect.poll(async () => (await p.api.listTasks({ status: 'done' })).total, { timeout: 100_000 }).toBe(18);
    running.child.kill('SIGINT');
    expect(await running).toMatchObject({ exit: 0, spent: { attempts: 54 } });
  });

  test('sets aside a task that outlasts --max-minutes', async () => {
    const p = await withAgent(waitsForGo);
    const task = await p.task([{ id: 'build' }]);
    const worker = startWorker(p, { args: ['--max-minutes', '0.01'] });
    await worker.says(`${task} is set aside: It has taken more than --max-minutes 0.01.`);
    expect(await p.attempts(task, 'build')).toBe(0);
  });

  test('ends if its agent cannot start, and rests if its host reports an error', async () => {
    const broke = ({ say }) => (say({ type: 'result', is_error: true, result: 'No credit' }), process.exit(1));
    const p = await withAgent(broke, { host: 'claude' });
    const task = await p.task([{ id: 'build' }]);
    await p.set('agents.gone.command', [p.path('no-such-program')]);
    expect(p.owl('run', '--watch', '--agent', 'gone')).toMatchObject({ exit: 1, error: { code: 'agent_failed' } });
    await startWorker(p, { agent: 'claude' }).says('No credit It rests for 5 s.');
    expect(await p.attempts(task, 'build')).toBe(0);
  });

  test('rests when every agent has failed on three tasks in a row', async () => {
    const p = await withAgent(() => process.exit(1));
    for (let made = 0; made < 4; made++) await p.task([{ id: 'a', on_fail: { max_attempts: 1 } }]);
    await startWorker(p).says('Every agent failed on the last 3 tasks.');
    expect(p.calls()).toHaveLength(3);
  });

  test('claims the children of a parent one by one, and then finishes the parent', async () => {
    const p = await withAgent(({ step, notes }) => {
      const timer = setInterval(() => (step === 'split' || notes('go').length) && clearInterval(timer), 20);
    });
    const parent = await p.task([{ id: 'split' }, { id: 'gather', requires_children: true }], {
      kind: 'composite_task',
    });
    const workflow = await p.workflow([{ id: 'a' }], { id: 'part' });
    for (const title of ['One', 'Two']) await p.api.createChild({ parent, title, workflow });
    const worker = startWorker(p);
    await until(() => p.calls().length > 1);
    expect(worker.log).toContain(`${parent} waits. Its open children (2) come first.`);
    const { task_id, token } = await p.api.claimTask({ next: true });
    expect([parent, p.calls()[1].env.OWL_TASK]).not.toContain(task_id);
    p.tell('go');
    await worker.says('No task has work');
    p.ok('task', 'release', '--token', token);
    await worker.says(`${parent} gather (builder`);
  });

  test('promotes a slice that it has finished', async () => {
    const p = await withAgent(writesCode);
    const parent = await p.task([{ id: 'gather', requires_children: true }], { kind: 'composite_task' });
    const workflow = await p.workflow(DELIVERY, { id: 'part' });
    p.commitAll();
    const { id } = (await p.api.createChild({ parent, title: 'One', workflow, worktree: true })).task;
    const worker = startWorker(p);
    await worker.says('No task has work');
    expect(worker.log).toContain(`${parent} gather (builder`);
    expect(p.read(`${id}.txt`)).toBe('Ours\n');
  });

  test('takes no other task while uncommitted code waits in its checkout', async () => {
    const p = await withAgent(writesCode);
    const steps = [{ id: 'build' }, { id: 'commit', action: 'commit', gates: [{ approve: 'Ship it?' }] }];
    const [first, second] = [await p.task(steps, {}, { priority: 1 }), await p.task(steps)];
    p.commitAll();
    const worker = startWorker(p);
    await worker.says(`The checkout holds uncommitted code of ${first}`);
    expect((await p.steps(second)).build).toBe('ready');
    await p.api.approve({ task: first, step: 'commit' });
    await worker.says(`The checkout holds uncommitted code of ${second}`);
    expect(p.git('ls-files', 'TASK-*')).toBe(`${first}.txt`);
  });

  test('gets its commit out when another pushed first, and then catches up', async () => {
    const p = await withAgent(({ write, notes }) => {
      const timer = setInterval(() => notes('go').length && (clearInterval(timer), write('ours.txt', 'Ours\n')), 20);
    });
    const task = await p.task(DELIVERY);
    const { other, worker } = await outraced(p, 'theirs.txt');
    await worker.says('No task has work');
    expect(worker.log).toMatch(new RegExp(`${task} commit \\(owl, \\d+ s\\) done`));
    other.git('pull', '--quiet', '--ff-only');
    expect([other.read('ours.txt'), other.read('theirs.txt')]).toEqual(['Ours\n', 'Theirs\n']);
    await p.api.createTask({ title: 'Later', workflow: 'flow' });
    await until(() => p.exists('theirs.txt'));
  });

  test('says that a commit in conflict is not pushed, and takes nothing until a person has merged it', async () => {
    const p = await withAgent(({ write, notes }) => {
      const timer = setInterval(() => notes('go').length && (clearInterval(timer), write('README.md', 'Ours\n')), 20);
    });
    const [task, second] = [await p.task(DELIVERY, {}, { priority: 1 }), await p.task(DELIVERY)];
    const { other, worker } = await outraced(p, 'README.md');
    const complaint = `The commit of ${task} is not pushed: it conflicts with origin/main in README.md.`;
    await worker.says(complaint);
    expect([await worker.stop(), p.git('status', '--porcelain'), (await p.steps(second)).build]).toEqual([
      0,
      '',
      'ready',
    ]);
    expect(worker.summary).toContain(complaint);

    p.git('pull', '--quiet', '--no-rebase', '--no-edit', '--strategy-option=ours');
    await startWorker(p, { args: ['--label', 'none'] }).says('has work for it');
    other.git('pull', '--quiet', '--ff-only');
    expect(other.read('README.md')).toBe('Ours\n');
  });

  test("gets out a commit that a person's approval made, and could not push", async () => {
    const p = await withAgent(({ write, step }) => step === 'build' && write('README.md', 'Ours\n'));
    const task = await p.task([DELIVERY[0], { ...DELIVERY[1], gates: [{ approve: 'Fine?' }] }]);
    const other = p.clone();
    await startWorker(p).says('which has to go on first');
    other.write('theirs.txt', 'Theirs\n');
    other.commitAll();
    other.git('push', '--quiet');
    await p.start('approve', task, 'commit');
    await until(() => (other.git('pull', '--quiet', '--ff-only'), other.read('README.md') === 'Ours\n'));
    expect(other.git('log', '-1', '--format=%s')).toMatch(/^Merge /);
  });

  test('takes in no commits under new files that wait for their approval', async () => {
    const p = await withAgent(writesCode);
    const task = await p.task([DELIVERY[0], { ...DELIVERY[1], gates: [{ approve: 'Fine?' }] }]);
    const other = p.clone();
    await p.go(task);
    other.write('theirs.txt', 'Theirs\n');
    other.commitAll();
    other.git('push', '--quiet');
    await startWorker(p).says('which has to go on first');
    expect(p.exists('theirs.txt')).toBe(false);
  });

  test('pushes no merge that fails the checks of its task, not even one that a person has made', async () => {
    const p = await withAgent(({ write, notes }) => {
      const timer = setInterval(() => notes('go').length && (clearInterval(timer), write('ours.txt', 'Ours\n')), 20);
    });
    const gates = [{ run: ['sh', '-c', '! { test -f ours.txt && test -f theirs.txt; }'] }];
    const task = await p.task([{ id: 'build', gates }, DELIVERY[1]]);
    const { other, worker } = await outraced(p, 'theirs.txt');
    const complaint = `The commit of ${task} is not pushed: Merged with origin/main,`;
    await worker.says(complaint);
    await worker.stop();

    const restarted = async (words) => {
      const again = startWorker(p, { args: ['--label', 'none'] });
      await again.says(words);
      await again.stop();
      other.git('pull', '--quiet', '--ff-only');
      return other.exists('ours.txt');
    };
    p.git('pull', '--quiet', '--no-rebase', '--no-edit');
    expect(await restarted(complaint)).toBe(false);
    p.git('rm', '--quiet', 'theirs.txt');
    p.commitAll();
    expect(await restarted('has work for it')).toBe(true);
    expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);
  });

  test.each([{ watch: true, task: 'TASK-1' }, { watch: true, parallel: 2 }, { label: ['ours'] }])(
    'is refused with %j',
    async (input) => {
      const p = await withAgent(() => {});
      expect((await refusal(p.api.run({ agent: 'standin', ...input }))).code).toBe('invalid_arguments');
    },
  );
});

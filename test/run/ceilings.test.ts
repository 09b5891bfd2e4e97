import { describe, expect, test, vi } from 'vitest';
import { node } from '../support/project.js';
import { isRunning, withAgent } from './stand-in.js';

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 25 });

const hangs = ({ hang, note, spawn }) => {
  note('pids', process.pid);
  note('pids', spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'inherit' }).pid);
  hang();
};

describe('an agent that hangs', () => {
  test('is ended at its time, and pays an attempt', async () => {
    const p = await withAgent(hangs);
    await p.set('run.step_minutes', 0.02);
    const task = await p.task([{ id: 'build', on_fail: { max_attempts: 1 } }]);
    const { exit, turns, action } = await p.go(task);
    expect([exit, action.blocker, turns[0].reason]).toEqual([
      0,
      'step_stopped',
      'The agent was ended after 0.02 minutes.',
    ]);
    await until(() => !p.notes('pids').some(isRunning));
  });

  test("is ended at the run's time, which costs the step nothing", async () => {
    const p = await withAgent(hangs);
    const task = await p.task([{ id: 'build' }]);
    const { exit, error } = await p.go(task, '--max-minutes', '0.01');
    expect([exit, error.code, error.details.reason]).toEqual([1, 'run_stopped', 'max_minutes']);
    expect(error.fix).toContain(`owl run ${task} --agent standin --max-minutes 0.01`);
    expect(await p.attempts(task, 'build')).toBe(0);
  });

  test('keeps its claim, is ended with its children by Ctrl-C, and leaves the task resumable', async () => {
    const p = await withAgent(hangs);
    await p.set('concurrency.claim_ttl_seconds', 2);
    const task = await p.task([{ id: 'build' }]);
    const running = p.go(task);
    await until(() => p.notes('pids').length === 2);
    const expiry = async () => (await p.api.status({ task })).claim?.expires_at ?? '';
    const first = await expiry();
    await until(async () => (await expiry()) > first);

    running.child.kill('SIGINT');
    expect((await running).error).toMatchObject({
      code: 'run_stopped',
      details: { reason: 'interrupted', action: { kind: 'dispatch_step', step_id: 'build' } },
    });
    await until(() => !p.notes('pids').some(isRunning));
    expect([await expiry(), await p.attempts(task, 'build')]).toEqual(['', 0]);
    p.become(() => {});
    expect((await p.go(task)).action.kind).toBe('done');
  });

  test('does not outlive a run that is killed', async () => {
    const p = await withAgent(hangs);
    const running = p.go(await p.task([{ id: 'build' }]));
    await until(() => p.notes('pids').length === 2);
    running.child.kill('SIGKILL');
    await until(() => !p.notes('pids').some(isRunning));
    expect((await running).signal).toBe('SIGKILL');
  });
});

test('Ctrl-C during a check ends the check, and is no failed gate', async () => {
  const p = await withAgent(() => {});
  const check = node('require("fs").writeFileSync("pid", `${process.pid}`); setInterval(() => {}, 1000)');
  const task = await p.task([{ id: 'build', gates: [{ run: check }] }]);
  const running = p.go(task);
  await until(() => p.exists('pid') && p.read('pid'));
  running.child.kill('SIGINT');
  expect((await running).error.code).toBe('run_stopped');
  expect([isRunning(p.read('pid')), await p.attempts(task, 'build')]).toEqual([false, 0]);
});

test('a run starts no more agents than its ceiling, though an agent raises it', async () => {
  const p = await withAgent(({ owl }) => owl('config', 'set', 'settings.run.max_attempts', '99'));
  await p.set('run.max_attempts', 2);
  const task = await p.task([{ id: 'one' }, { id: 'two' }, { id: 'three' }]);
  expect((await p.go(task)).error).toMatchObject({ code: 'run_stopped', details: { reason: 'max_attempts' } });
  expect(p.roles()).toEqual(['one builder', 'two builder']);
});

describe('a built-in host', () => {
  test('is given what is left of the money, and the run stops when that is spent', async () => {
    const p = await withAgent(({ say }) => say({ type: 'result', result: 'Done.', total_cost_usd: 0.75 }), {
      host: 'claude',
    });
    const task = await p.task([{ id: 'one' }, { id: 'two' }, { id: 'three' }]);
    const { error } = await p.go(task, '--max-usd', '1.5');
    expect(error).toMatchObject({ code: 'run_stopped', details: { reason: 'max_usd', spent: { usd: 1.5 } } });
    expect(p.calls().map(({ args }) => Number(args[args.indexOf('--max-budget-usd') + 1]))).toEqual([1.5, 0.75]);
  });

  test('is ended in the middle of a step once it has reported more than the ceiling', async () => {
    const p = await withAgent(({ say }) => setInterval(() => say({ type: 'step_finish', part: { cost: 0.5 } }), 20), {
      host: 'opencode',
    });
    const task = await p.task([{ id: 'build' }]);
    expect((await p.go(task, '--max-usd', '1')).error.details.reason).toBe('max_usd');
    expect(await p.attempts(task, 'build')).toBe(0);
  });

  test('costs no attempt when it reports an error, and is handed no @ to expand', async () => {
    const p = await withAgent(
      ({ say }) => {
        say({ type: 'result', subtype: 'success', is_error: true, result: 'Invalid API key' });
        process.exit(1);
      },
      { host: 'claude' },
    );
    const task = await p.task([{ id: 'build' }], {}, { title: 'Mention @README.md' });
    expect((await p.go(task)).error).toMatchObject({
      code: 'agent_failed',
      message: expect.stringContaining('Invalid API key'),
    });
    expect(await p.attempts(task, 'build')).toBe(0);
    const [{ stdin, bundle }] = p.calls();
    expect([stdin.includes('@'), bundle.task.title]).toEqual([false, 'Mention @README.md']);
  });

  test("has its permission checks switched off only by the user's arguments, and never as a judge", async () => {
    const p = await withAgent(
      ({ pass, say }) => say({ type: 'item.completed', item: { type: 'agent_message', text: JSON.stringify(pass) } }),
      { host: 'codex' },
    );
    const steps = [{ id: 'build', gates: [{ judge: 'Right.' }] }];
    await p.go(await p.task(steps));
    await p.set('agents.codex.args', ['--sandbox', 'danger-full-access']);
    await p.go(await p.task(steps));
    expect(
      p.calls().map(({ args, env }) => `${args.slice(args.indexOf('--sandbox'), -1).join(' ')}, ${'OWL_TOKEN' in env}`),
    ).toEqual([
      '--sandbox workspace-write, true',
      '--sandbox read-only, false',
      '--sandbox danger-full-access, true',
      '--sandbox read-only, false',
    ]);
  });
});

import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { turnText } from '../../src/commands/text/run.js';
import { runOperation } from '../../src/hosts/run/run.js';
import { invoke } from '../../src/operations/operation.js';
import { node } from '../support/project.js';
import { artifacts, withAgent } from './stand-in.js';

const needsFile = { run: node('process.exit(require("fs").existsSync("built.txt") ? 0 : 1)') };
const plan = [{ id: 'plan', creates: ['plan'] }];

describe('an agent that succeeds', () => {
  test('takes a feature to each approval, and then to its commit', async () => {
    const p = await withAgent(({ step, bundle, say, samples, write, writeOutputs }) => {
      if (step === 'design') return say('There is one way.\n```json\n{"skip": "Nothing to decide"}\n```');
      if (step === 'review_code') return say(`Done.\n<owl-artifact key="review">\n${samples.review}</owl-artifact>`);
      if (step === 'implement') write('limit.js', 'export const limit = 100;\n');
      if (bundle.outputs.length) writeOutputs();
    });
    const { id } = (await p.api.createTask({ title: 'Limit requests' })).task;
    expect(await p.go()).toMatchObject({ exit: 0, task_id: id, action: { kind: 'await_approval', step_id: 'brief' } });
    await p.api.approve({ task: id, step: 'brief' });

    const { action, turns } = await p.go(id);
    expect(action).toMatchObject({ kind: 'await_approval', command: `owl approve ${id} commit_push` });
    expect(turns.map(({ step_id, by, outcome }) => `${step_id} ${by} ${outcome}`)).toEqual([
      'design builder skipped',
      'plan builder done',
      'implement builder done',
      'review_code builder done',
      'merge_docs builder done',
      'archive owl done',
      'commit_push builder awaiting_approval',
    ]);
    const reviewer = p.calls().find(({ env }) => env.OWL_ROLE === 'reader');
    expect(reviewer.bundle.diff.patch).toContain('+export const limit = 100;');
    await p.api.approve({ task: id, step: 'commit_push' });
    expect(p.git('show', '--name-only', '--format=%s')).toMatch(/^Limit requests[^]*limit\.js/);
    expect(p.git('status', '--porcelain')).toBe('');
    expect(await p.go(id)).toMatchObject({ exit: 0, turns: [], action: { kind: 'done' } });
  });

  test('gets the bundle, its model and a claim, and may complete the step itself', async () => {
    const p = await withAgent(({ note, owl, step, writeOutputs }) => {
      note('shown', owl('step', 'show').bundle);
      writeOutputs();
      owl('step', 'complete', step, '--token', 'another');
      owl('step', 'complete', step);
      process.exit(7);
    });
    await p.set('agents.standin.models', { standard: 'small' });
    const task = await p.task([...plan, { id: 'later', gates: [{ approve: 'Fine?' }] }], artifacts('plan'));
    await p.go(task, '--max-attempts', '1');
    const [{ bundle, env }] = p.calls();
    const { instructions, action, ...rest } = bundle;
    expect(rest).toEqual(p.notes('shown')[0]);
    expect(action).toMatchObject({ kind: 'dispatch_step', step_id: 'plan' });
    expect(instructions).toContain('Owl hands the step in');
    expect(env).toMatchObject({ OWL_RUN: '1', OWL_TASK: task, OWL_STEP: 'plan', OWL_MODEL: 'small' });
    expect(p.notes('results').map(({ error }) => error?.code)).toEqual([undefined, 'lease_held', undefined]);
    expect((await p.steps(task)).plan).toBe('done');
    expect(await p.attempts(task, 'plan')).toBe(0);
    expect((await p.api.status({ task })).claim).toBeUndefined();
  });

  test('is not started for a step that is only an action, unless its gate fails', async () => {
    const p = await withAgent(({ write }) => write('built.txt', 'x'));
    const task = await p.task([
      { id: 'publish', action: 'publish', gates: [needsFile] },
      { id: 'archive', action: 'archive' },
    ]);
    const { turns, action } = await p.go(task);
    expect(turns.map(({ by, outcome }) => `${by} ${outcome}`)).toEqual(['owl failed', 'builder done', 'owl done']);
    expect(action.kind).toBe('done');
  });

  test('is shown at work, and as each turn ends', async () => {
    const p = await withAgent(async ({ notes, say }) => {
      say('Thinking');
      while (notes('seen').length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
    });
    const task = await p.task([{ id: 'build' }]);
    const turns = [];
    const onProgress = ({ lastLine }) => lastLine === `${task} build: Thinking` && p.tell('seen');
    const operation = runOperation({ onTurn: (turn) => turns.push(turnText(turn)) });
    await invoke(operation, { agent: 'standin', step_minutes: '0.5' }, { cwd: p.root, env: p.env, onProgress });
    expect(turns).toEqual([expect.stringMatching(/^TASK-\w+ build \(builder, \d+ s\) done$/)]);
  });

  test('leaves a private log of bounded size, outside git too', async () => {
    const p = await withAgent(() => console.log(`first\n${'x'.repeat(3_000_000)}\nlast`), { git: false });
    const { turns, action } = await p.go(await p.task([{ id: 'talk' }]));
    expect(action.kind).toBe('done');
    const { size, mode } = statSync(turns[0].log);
    expect([size < 600_000, mode & 0o077]).toEqual([true, 0]);
    expect(p.read(turns[0].log.slice(p.root.length))).toMatch(/^first\nx+\n\[output left out\]\nx+\nlast\n$/);
  });
});

describe('an agent that lies', () => {
  test('pays an attempt for each missing or invalid artifact, sees why, and is stopped', async () => {
    const p = await withAgent(({ bundle, round, say, write }) => {
      if (round > 1) write(bundle.outputs[0].path, '# Plan\n');
      say('All done.');
    });
    const task = await p.task([{ ...plan[0], on_fail: { no_progress: 3 } }], artifacts('plan'));
    expect(await p.go(task)).toMatchObject({
      exit: 0,
      action: { kind: 'stop_blocked', blocker: 'step_stopped', command: `owl step retry ${task} plan` },
    });
    expect(await p.attempts(task, 'plan')).toBe(3);
    expect(p.calls()[2].bundle.last_failure.message).toContain('Line 1: No heading is named "Checklist"');
    expect(JSON.stringify((await p.stored(task)).events)).not.toContain(p.root);
  });

  test('pays for a write outside its scope, which the next agent is told of', async () => {
    const p = await withAgent(({ round, write }) =>
      round === 1 ? write('README.md', 'Changed\n') : write('README.md', '# Sample\n'),
    );
    const task = await p.task([{ id: 'build', writes: ['src/**'] }]);
    expect((await p.go(task)).turns.map(({ outcome }) => outcome)).toEqual(['failed', 'done']);
    expect(p.calls()[1].bundle.last_failure.message).toContain('may not change README.md');
  });

  test('pays once for a gate that it failed itself, and what it mends afterwards is handed in', async () => {
    const p = await withAgent(({ owl, round, step, write }) => {
      owl('step', 'complete', step);
      if (round === 2) write('built.txt', 'x');
    });
    const task = await p.task([{ id: 'build', gates: [needsFile], on_fail: { max_attempts: 9, no_progress: 9 } }]);
    expect((await p.go(task)).action.kind).toBe('done');
    expect([p.calls().length, await p.attempts(task, 'build')]).toEqual([2, 2]);
  });

  test('cannot skip a step that is not optional, and is not handed in once it gives up', async () => {
    const p = await withAgent(({ owl, round, say }) =>
      round === 1
        ? say({ skip: 'Dull' })
        : round === 2
          ? say({ fail: 'No database' })
          : owl('step', 'fail', '--reason', 'No'),
    );
    const task = await p.task([{ id: 'build' }]);
    const { turns, action } = await p.go(task);
    expect(turns.map(({ reason }) => reason)).toEqual([expect.stringContaining('not optional'), 'No database', 'No']);
    expect(action.blocker).toBe('step_stopped');
  });
});

describe('an agent that crashes', () => {
  test('pays an attempt, even where the step has no gate to fail', async () => {
    const p = await withAgent(({ round, write }) => {
      write('half.txt', `${round}`);
      if (round === 1) throw new Error('Out of cheese');
      if (round === 2) process.kill(process.pid, 'SIGKILL');
    });
    const task = await p.task([{ id: 'build' }]);
    expect((await p.go(task)).turns.map(({ outcome }) => outcome)).toEqual(['failed', 'failed', 'done']);
    expect(p.calls()[1].bundle.last_failure.message).toBe('The agent exited with code 1 before it finished.');
  });

  test('has its work decided by the gates, if it left any', async () => {
    const p = await withAgent(({ round, writeOutputs }) => {
      if (round === 2) writeOutputs();
      process.exit(1);
    });
    const task = await p.task(plan, artifacts('plan'));
    await p.artifact(task, 'plan');
    expect((await p.go(task)).turns.map(({ outcome }) => outcome)).toEqual(['failed', 'done']);
  });
});

describe('what is no fault of the agent', () => {
  test('costs nothing: a program that cannot start, or a check that is not configured', async () => {
    const p = await withAgent(() => {});
    const task = await p.task([{ id: 'build', gates: [{ check: 'lint' }] }]);
    expect((await p.go(task)).error).toMatchObject({
      code: 'check_not_configured',
      details: { spent: { attempts: 1 } },
    });
    await p.set('agents.standin.command', ['no-such-program']);
    expect(await p.go(task)).toMatchObject({ exit: 1, error: { code: 'agent_failed' } });
    expect(await p.attempts(task, 'build')).toBe(0);
  });

  test('is refused before any agent starts', async () => {
    const p = await withAgent(() => {});
    const task = await p.task([{ id: 'build' }]);
    expect(p.owl('run').error.code).toBe('invalid_arguments');
    expect(p.owl('run', '--agent', 'clade').error).toMatchObject({
      code: 'unknown_agent',
      message: expect.stringContaining('claude'),
    });
    expect((await p.go('--max-usd', '5')).error.message).toContain('reports no cost');
    expect((await p.go('--max-minutes', 'soon')).error.code).toBe('invalid_arguments');
    const { token } = await p.api.claimTask({ task });
    expect((await p.go(task)).error.code).toBe('lease_held');
    const waiting = (await p.api.createTask({ title: 'Later', after: [task] })).task.id;
    expect((await p.go(waiting)).error.code).toBe('task_blocked');
    expect(p.calls()).toEqual([]);
    expect((await p.go(task, '--token', token)).action.kind).toBe('done');
  });
});

import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { begin, build, codeOf, review, reviewText } from './fixtures.js';

async function failWith(t, ...states) {
  for (const state of states) {
    t.p.write('state', state);
    expect((await t.refused('build')).code).toBe('gate_failed');
  }
}

describe('a failing step', () => {
  it('stops at three different failures, and only a person restarts it', async () => {
    const t = await begin([{ id: 'first' }, { ...build, optional: true }]);
    await t.complete('first');
    await failWith(t, 'one', 'two', 'three');
    t.p.write('state', 'ok');
    for (const command of [t.complete, t.start, t.reopen, t.skip, t.fail])
      expect(await codeOf(command('build'))).toBe('step_stopped');
    await t.reopen('first');
    await t.complete('first');
    await t.p.api.abandonTask({ task: t.task, reason: 'To start afresh' });
    await t.p.api.reopenTask({ task: t.task });
    expect(await t.card()).toMatchObject({ kind: 'stop_blocked', blocker: 'step_stopped' });
    await t.retry('build');
    expect((await t.complete('build')).action.kind).toBe('done');
  });

  it('stops at the same failure after an edit', async () => {
    const t = await begin([build]);
    await failWith(t, 'broken after 12 ms');
    t.p.write('src/fix.js', 'an edit');
    await failWith(t, 'broken after 340 ms');
    expect((await t.context()).steps.build).toMatchObject({ stop: 'no_progress', attempts: 2 });
  });

  it('is only charged an attempt for the same failure with nothing changed', async () => {
    const t = await begin([build]);
    await failWith(t, 'broken', 'broken');
    expect(await t.steps()).toEqual({ build: 'running' });
    await failWith(t, 'broken');
    expect((await t.context()).steps.build.stop).toBe('max_attempts');
  });

  it('keeps its count when it or an earlier step is reopened', async () => {
    const t = await begin([{ id: 'first' }, build]);
    await t.complete('first');
    await failWith(t, 'one');
    t.p.write('state', 'ok');
    await t.complete('build');
    await t.reopen('build');
    await failWith(t, 'two');
    await t.reopen('first');
    await t.complete('first');
    await failWith(t, 'three');
    expect((await t.steps()).build).toBe('stopped');
  });

  it('sends its failure to the step that goto names, and so does a retry', async () => {
    const t = await begin([build, { ...review, on_fail: { goto: 'build', max_attempts: 2 } }]);
    await t.complete('build');
    const path = await t.artifact('review', reviewText('changes_required'));
    await t.refused('review');
    expect(await t.steps()).toEqual({ build: 'ready', review: 'pending' });
    expect((await t.bundle('build')).last_failure).toMatchObject({ step: 'review', artifacts: [path] });
    await t.complete('build');
    await t.refused('review');
    expect(await t.steps()).toEqual({ build: 'done', review: 'stopped' });
    await t.retry('review', { reason: 'Look at the cache' });
    expect((await t.start('build')).bundle.last_failure).toMatchObject({ advice: 'Look at the cache' });
  });

  it('is charged when the agent gives up, and the reason reaches the next bundle', async () => {
    const t = await begin([build]);
    expect((await t.fail('build', 'No database')).step.status).toBe('ready');
    expect(await t.bundle('build')).toMatchObject({
      last_failure: { message: 'No database' },
      attempts: { used: 1, max: 3 },
    });
    await t.fail('build');
    expect((await t.fail('build')).step.status).toBe('stopped');
  });
});

describe('the budget', () => {
  it('counts the failures of all steps, until a person renews it', async () => {
    const t = await begin([{ id: 'first' }, build], { budget: { attempts: 2 } });
    await t.fail('first');
    await t.complete('first');
    await failWith(t, 'one');
    expect((await t.context()).steps.build.stop).toBe('budget');
    await t.retry('build');
    await failWith(t, 'two');
    expect((await t.steps()).build).toBe('running');
  });

  it('counts running time but not waiting, keeps passing work, and stops the next step', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const pass = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
    const t = await begin([{ id: 'ask', gates: [{ approve: 'Yes?' }] }, build, { id: 'last' }], {
      budget: { minutes: 10 },
    });
    await t.start('ask');
    pass(6);
    await t.complete('ask');
    pass(600);
    expect((await t.approve('ask', { next: true })).action).toMatchObject({ kind: 'dispatch_step', step_id: 'build' });
    pass(6);
    await t.complete('build');
    expect(await t.steps()).toEqual({ ask: 'done', build: 'done', last: 'stopped' });
    await t.retry('last', { reason: 'Keep it short' });
    expect((await t.start('last')).bundle.last_failure.message).toBe('Keep it short');
    expect((await t.complete('last')).action.kind).toBe('done');
  });
});

import { describe, expect, it } from 'vitest';
import { node } from '../support/project.js';
import { samples } from '../support/samples.js';
import { begin, build, codeOf, on } from './fixtures.js';

const ask = { approve: 'Yes?' };
const plan = { id: 'plan', session_type: 'discussion', creates: ['plan'], gates: [ask] };

async function repeatChangesNothing(t, decide) {
  const first = await decide();
  const events = await t.events();
  expect(first.changed).toBe(true);
  expect(await decide()).toMatchObject({ changed: false, step: first.step });
  expect(await t.events()).toEqual(events);
  return first;
}

describe("a person's decision", () => {
  it('to approve is logged with who, how and the hashes seen, and its repeat does not reach the next step', async () => {
    const t = await begin([plan, { id: 'next', gates: [ask] }]);
    await t.artifact('plan');
    expect(await codeOf(t.approve('plan'))).toBe('step_not_ready');
    await t.complete('plan');
    await repeatChangesNothing(t, async () => t.p.ok('approve', t.task, 'plan'));
    expect((await t.events()).at(-1)).toMatchObject({
      type: 'step.approved',
      by: 'tester',
      via: 'cli',
      artifacts: (await t.context()).artifacts,
    });
    await t.complete('next');
    await t.approve('plan');
    expect((await t.steps()).next).toBe('awaiting_approval');
  });

  it('to approve is refused for an artifact that was edited since, which accept then takes', async () => {
    const t = await begin([plan]);
    await t.artifact('plan');
    await t.complete('plan');
    await t.artifact('plan', `${samples.plan}More.\n`);
    expect(await codeOf(t.approve('plan'))).toBe('artifact_drift');
    expect((await repeatChangesNothing(t, () => t.accept('plan'))).step.status).toBe('done');
  });

  it('to reject follows goto at no cost, and its reason reaches the next bundle', async () => {
    const t = await begin([build, { id: 'ship', gates: [ask], on_fail: { goto: 'build' } }]);
    await t.complete('build');
    await t.complete('ship');
    await repeatChangesNothing(t, () => t.reject('ship', 'Per organisation'));
    expect((await t.start('build')).bundle.last_failure).toMatchObject({
      kind: 'rejected',
      message: 'Per organisation',
    });
    expect((await t.context()).spent.attempts).toBe(0);
  });

  it('to waive passes the failed gate and no other', async () => {
    const t = await begin([
      { id: 'build', gates: [{ check: 'test' }, { run: node('process.exit(+fs.existsSync("lint"))') }] },
    ]);
    expect(await codeOf(t.waive('build'))).toBe('step_not_ready');
    t.p.write('state', 'broken');
    t.p.write('lint', '');
    await t.refused('build');
    expect(await codeOf(t.waive('build'))).toBe('gate_failed');
    await repeatChangesNothing(t, () => t.waive('build', 'Lint too'));
    expect((await t.context()).steps.build.evidence).toMatchObject({
      0: { result: 'waived', reason: 'Known' },
      1: { reason: 'Lint too' },
    });
  });

  it('to waive a missing check lapses when the work changes, and can be made again', async () => {
    const t = await begin([{ id: 'build', gates: [{ check: 'absent' }, ask] }]);
    expect((await repeatChangesNothing(t, () => t.waive('build'))).step.status).toBe('awaiting_approval');
    t.p.write('more.js', '');
    expect(await codeOf(t.approve('build'))).toBe('evidence_stale');
    expect((await t.refused('build')).code).toBe('check_not_configured');
    await t.waive('build');
    expect((await t.approve('build')).step.status).toBe('done');
  });

  it('to excuse a write out of scope does not waive a failed gate when it is repeated', async () => {
    const t = await begin([{ ...build, writes: ['state'] }]);
    t.p.write('state', 'broken');
    await t.refused('build');
    t.p.write('notes.txt', 'By a person');
    expect((await repeatChangesNothing(t, () => t.waive('build'))).waived).toBe('scope');
    expect((await t.refused('build')).code).toBe('gate_failed');
  });

  it('to excuse a write out of scope can be made while the step awaits approval', async () => {
    const t = await begin([{ id: 'read', writes: 'none', gates: [ask] }]);
    await t.complete('read');
    t.p.write('notes.txt', 'By a person');
    expect((await t.refused('read')).code).toBe('scope_violation');
    await t.waive('read');
    await t.complete('read');
    expect((await t.approve('read')).step.status).toBe('done');
  });

  it('to retry renews the attempts, and takes a changed check', async () => {
    const t = await begin([{ ...build, on_fail: { max_attempts: 1 } }]);
    t.p.write('state', 'broken');
    await t.refused('build');
    await t.p.api.setConfig({ key: 'settings.checks.test', value: '["git","--version"]' });
    expect((await repeatChangesNothing(t, () => t.retry('build'))).checks).toEqual({ test: ['git', '--version'] });
    expect((await t.complete('build')).step.status).toBe('done');
  });

  it('to accept still runs the gates', async () => {
    const t = await begin([build]);
    t.p.write('state', 'broken');
    expect(await codeOf(t.accept('build'))).toBe('gate_failed');
  });

  it('is refused in an unattended run', async () => {
    const { p, task } = await begin([build]);
    const decisions = {
      approve: {},
      retryStep: {},
      acceptStep: {},
      reject: { reason: 'x' },
      waiveStep: { reason: 'x' },
    };
    for (const [name, more] of Object.entries(decisions))
      expect(await codeOf(p.api[name]({ task, step: 'build', ...more }, { env: { ...p.env, OWL_RUN: '1' } }))).toBe(
        'human_required',
      );
  });
});

it('lists in the inbox what waits for a person, and nothing else', async () => {
  const t = await begin([{ id: 'ship', gates: [ask], on_fail: { max_attempts: 1 } }]);
  const another = async () => on(t.p, (await t.p.api.createTask({ title: 'Another', workflow: 'flow' })).task.id);
  const [stopped, abandoned] = [await another(), await another(), await another()];
  await t.complete('ship');
  await stopped.fail('ship');
  await abandoned.complete('ship');
  await t.p.api.abandonTask({ task: abandoned.task, reason: 'No longer wanted' });
  expect(await t.p.api.inbox()).toMatchObject({
    total: 2,
    items: [{ command: `owl approve ${t.task} ship` }, { command: `owl step retry ${stopped.task} ship` }],
  });
  expect(t.p.run(['inbox']).stdout).toContain(`or: owl reject ${t.task} ship`);
});

describe('an edit to the artifact of a finished step', () => {
  async function planned() {
    const t = await begin([plan, { ...build, optional: true }]);
    await t.artifact('plan');
    await t.complete('plan');
    await t.approve('plan');
    return t;
  }

  it('stops later steps until a person accepts it', async () => {
    const t = await planned();
    await t.artifact('plan', `${samples.plan}Less.\n`);
    for (const command of [t.start, t.complete, t.skip]) expect(await codeOf(command('build'))).toBe('artifact_drift');
    expect(await t.card()).toMatchObject({ kind: 'stop_blocked', blocker: 'artifact_drift' });
    expect((await t.complete('plan')).action.blocker).toBe('artifact_drift');
    await t.accept('plan');
    expect((await t.complete('build')).action.kind).toBe('done');
  });

  it('needs a new approval after the step is reopened', async () => {
    const t = await planned();
    await t.artifact('plan', `${samples.plan}Less.\n`);
    await t.reopen('plan');
    await t.complete('plan');
    expect(await t.steps()).toEqual({ plan: 'awaiting_approval', build: 'pending' });
  });

  it('that a person accepts leaves later steps done, but a further edit by the agent does not', async () => {
    const t = await begin([{ ...plan, gates: [{ judge: 'Sound.' }] }, build]);
    await t.artifact('plan');
    await t.complete('plan');
    await t.judge('plan', 'pass');
    await t.complete('build');
    await t.artifact('plan', `${samples.plan}Less.\n`);
    await t.accept('plan');
    expect(await t.steps()).toEqual({ plan: 'judging', build: 'done' });
    await t.artifact('plan', `${samples.plan}More.\n`);
    await t.complete('plan');
    expect(await t.steps()).toEqual({ plan: 'judging', build: 'pending' });
  });

  it('is no drift if it only ticks boxes or changes line endings', async () => {
    const t = await planned();
    await t.artifact('plan', samples.plan.replace('[ ]', '[x]').replaceAll('\n', '\r\n'));
    expect((await t.complete('build')).action.kind).toBe('done');
  });
});

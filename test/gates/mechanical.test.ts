import { describe, expect, it, vi } from 'vitest';
import { node, project, refusal } from '../support/project.js';
import { begin, build, codeOf, defineType, review, reviewText, stateCheck, verdictGate } from './fixtures.js';

describe('a command gate', () => {
  it('keeps the argv, exit code, time and tree as evidence', async () => {
    const t = await begin([build]);
    await t.complete('build');
    const { steps, tree } = await t.context();
    expect(steps.build.evidence[0]).toEqual({
      ...{ result: 'passed', argv: stateCheck, exit_code: 0, tree: tree.hash },
      ...{ at: expect.any(String), ms: expect.any(Number) },
    });
  });

  it('refuses a step whose report and verification say passed beside a check that exits 1', async () => {
    const t = await begin([{ ...build, creates: ['verification'] }]);
    t.p.write('state', 'broken');
    await t.artifact('verification');
    await t.p.api.reportStep({ task: t.task, step: 'build', body: '---\nstatus: passed\n---\nAll tests passed.\n' });
    expect(t.p.owl('step', 'complete', t.task, 'build')).toMatchObject({
      exit: 1,
      error: { code: 'gate_failed', details: { exit_code: 1, output: 'broken', attempts: 1 } },
    });
    expect(await t.steps()).toEqual({ build: 'running' });
  });

  it('passes its arguments as they are, with no shell and no token', async () => {
    const script = node('console.log(process.argv[1], process.env.OWL_TASK); process.exit(1)');
    const t = await begin([{ id: 'build', gates: [{ run: [...script, '$HOME; echo *'] }] }]);
    const { error } = t.p.owl('step', 'complete', 'build', { env: { OWL_TASK: t.task } });
    expect(error.details.output).toBe('$HOME; echo * undefined');
  });

  it('stops at the first failure, and asks nobody before the programs have passed', async () => {
    const gates = [
      { approve: 'Yes?' },
      { judge: 'Good.' },
      { check: 'test' },
      { run: node('fs.writeFileSync("ran", "")') },
    ];
    const t = await begin([{ id: 'build', gates }]);
    t.p.write('state', 'broken');
    await t.refused('build');
    expect(t.p.exists('ran')).toBe(false);
    t.p.write('state', 'ok');
    expect((await t.complete('build')).action.kind).toBe('dispatch_judge');
    expect((await t.judge('build', 'pass')).action.kind).toBe('await_approval');
    expect((await t.approve('build')).action.kind).toBe('done');
  });

  it.each([
    ['passes', node(''), /was expected to fail/, 900],
    ['cannot start', ['./no-such-program'], /could not be started/, 900],
    ['runs a program that is missing', ['sh', '-c', './no-such-program'], /exited with 127/, 900],
    ['is killed', node('process.kill(process.pid, "SIGKILL")'), /killed by a signal/, 900],
    ['times out', node('setInterval(() => {}, 99)'), /stopped after 1 s/, 1],
  ])('with expect: fail is not satisfied by a command that %s', async (_, run, message, timeout) => {
    const t = await begin([{ id: 'red', gates: [{ run, expect: 'fail', timeout }] }]);
    expect(await t.refused('red')).toMatchObject({ code: 'gate_failed', message: expect.stringMatching(message) });
  });

  it('takes a red step and then a green one', async () => {
    const t = await begin([{ id: 'red', gates: [{ check: 'test', expect: 'fail' }] }, build]);
    t.p.write('state', 'broken');
    await t.complete('red');
    t.p.write('state', 'ok');
    expect((await t.complete('build')).action.kind).toBe('done');
  });

  it('refuses for free while its check is not configured', async () => {
    const t = await begin([build], {}, { check: false });
    expect((await t.refused('build')).code).toBe('check_not_configured');
    expect(await codeOf(t.verify('build'))).toBe('check_not_configured');
    expect((await t.context()).spent.attempts).toBe(0);
  });

  it('keeps the argv of its first use until a person takes another', async () => {
    const t = await begin([build]);
    t.p.write('state', 'broken');
    await t.refused('build');
    await t.p.api.setConfig({ key: 'settings.checks.test', value: '["git","--version"]' });
    expect(await t.refused('build')).toMatchObject({
      code: 'gate_failed',
      fix: expect.stringContaining('step accept'),
    });
    expect((await t.accept('build')).step.status).toBe('done');
  });

  it('holds no lock, so a parallel step is handed in while it runs and both count', async () => {
    const waits = node(
      `fs.writeFileSync('begun.log', ''); setInterval(() => fs.existsSync('go.log') && process.exit(), 10)`,
    );
    const steps = [
      { id: 'slow', gates: [{ run: waits }] },
      { id: 'quick', requires: [] },
    ];
    const t = await begin(steps, {}, { files: { '.gitignore': '*.log' } });
    const slow = t.p.start('step', 'complete', t.task, 'slow');
    await vi.waitUntil(() => t.p.exists('begun.log'), 30_000);
    await t.complete('quick').finally(() => t.p.write('go.log', ''));
    expect(await slow).toMatchObject({ ok: true, action: { kind: 'done' } });
  });

  it('does not count for a step that was reset while it ran', async () => {
    const waits = node(
      `fs.writeFileSync('begun.log', ''); setInterval(() => fs.existsSync('go.log') && process.exit(), 10)`,
    );
    const t = await begin(
      [{ id: 'first' }, { id: 'slow', gates: [{ run: waits }] }],
      {},
      { files: { '.gitignore': '*.log' } },
    );
    await t.complete('first');
    const slow = refusal(t.complete('slow'));
    await vi.waitUntil(() => t.p.exists('begun.log'), 30_000);
    await t.reopen('first').finally(() => t.p.write('go.log', ''));
    expect((await slow).code).toBe('step_not_ready');
  });
});

describe('owl init', () => {
  it.each([
    [{ 'package.json': '{"scripts":{"test":"x"}}' }, ['npm', 'test']],
    [{ 'package.json': '{"scripts":{"test":"x"}}', 'pnpm-lock.yaml': '' }, ['pnpm', 'test']],
    [{ 'package.json': '{"scripts":{"test":"x"}}', 'yarn.lock': '' }, ['yarn', 'test']],
    [{ 'Cargo.toml': '' }, ['cargo', 'test']],
    [{ 'go.mod': '' }, ['go', 'test', './...']],
    [{ 'pytest.ini': '' }, ['pytest']],
    [{ Makefile: 'test:\n\ttrue\n' }, ['make', 'test']],
  ])('gives the gate the test command of %j', async (files, argv) => {
    const p = await project({ files, check: false, git: false });
    expect((await p.api.getConfig({ key: 'settings.checks.test' })).value).toEqual(argv);
  });
});

describe('verify', () => {
  it('fails like the gate, and records nothing', async () => {
    const t = await begin([build]);
    t.p.write('state', 'broken');
    expect(t.p.owl('verify')).toMatchObject({ exit: 1, error: { code: 'gate_failed', details: { output: 'broken' } } });
    t.p.write('state', 'ok');
    expect((await t.verify()).gates).toMatchObject([{ class: 'mechanical', result: 'passed' }]);
    expect(await t.events()).toHaveLength(1);
  });

  it('tries the commands before the artifact of a gate is written, and refuses a bad one', async () => {
    const t = await begin([{ id: 'build', creates: ['review'], gates: [verdictGate, { check: 'test' }] }]);
    expect(await t.verify()).toMatchObject({ unwritten: ['review'], gates: [{ result: null }, { result: 'passed' }] });
    expect((await t.refused('build')).code).toBe('artifact_invalid');
    await t.artifact('review', '# Nothing\n');
    expect(await codeOf(t.verify())).toBe('artifact_invalid');
  });
});

describe('an artifact gate', () => {
  it('refuses for free a review that was written before the work was redone', async () => {
    const t = await begin([build, review]);
    await t.p.drive(t.task);
    await t.reopen('build');
    await t.complete('build');
    expect(await t.refused('review')).toMatchObject({ code: 'gate_failed', details: { stale: 'review' } });
    expect((await t.context()).spent.attempts).toBe(0);
    await t.artifact('review', reviewText('accepted', 'Read again.'));
    expect((await t.complete('review')).action.kind).toBe('done');
  });

  it('of a later step is not passed by an old review either, whether handed in again or skipped', async () => {
    const t = await begin([
      { id: 'build' },
      { id: 'review', creates: ['review'] },
      { id: 'ship', gates: [verdictGate] },
    ]);
    // The model checker would refuse this, so the file is edited by hand.
    const file = '.owl/workflows/flow/workflow.yaml';
    t.p.write(file, t.p.read(file).replace('id: review', 'id: review\n    optional: true'));
    await t.p.api.migrateTask({ task: t.task });
    await t.p.drive(t.task);
    await t.reopen('build');
    await t.complete('build');
    expect((await t.refused('review')).details.stale).toBe('review');
    await t.skip('review');
    expect((await t.refused('ship')).message).toContain('is missing');
  });
});

it('demands an outcome for each id that an earlier artifact lists', async () => {
  const p = await project();
  const covers = { artifact: 'brief', section: 'Acceptance criteria', outcomes: ['passed'] };
  await defineType(p, 'proof', { validation: { covers } });
  const steps = [
    { id: 'brief', creates: ['brief'] },
    { id: 'prove', creates: ['proof'] },
  ];
  const task = await p.task(steps, { artifacts: { brief: { type: 'brief' }, proof: { type: 'proof' } } });
  await p.drive(task, { until: 'prove' });
  for (const [text, type] of [
    ['All is well.\n', 'uncovered_id'],
    ['- AC1: failed\n', 'invalid_outcome'],
  ]) {
    await p.artifact(task, 'proof', text);
    expect(p.owl('step', 'complete', 'prove').error).toMatchObject({
      code: 'artifact_invalid',
      details: { violations: [{ type }] },
    });
  }
  await p.artifact(task, 'proof', '- AC1: passed\n');
  expect(p.ok('step', 'complete', 'prove').action.kind).toBe('done');
});

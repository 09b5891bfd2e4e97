import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { begin, codeOf } from './fixtures.js';

const judged = { id: 'build', context: 'PROMPT', creates: ['plan'], gates: [{ judge: 'It handles zero.' }] };
const key = (body) => ['-----BEGIN RSA PRIVATE KEY-----', body, '-----END RSA PRIVATE KEY-----', ''].join('\n');

async function handedIn(options) {
  const t = await begin([judged], {}, options);
  await t.artifact('plan');
  t.p.write('src/divide.js', 'export const divide = (a, b) => a / b;\n');
  await t.complete('build');
  return t;
}

it("gives a judge the criteria, artifacts and diff, and neither the builder's account nor a secret", async () => {
  const t = await handedIn({ files: { 'old.pem': key('HIDDEN1') } });
  await t.fail('build', 'ACCOUNT of giving up');
  await t.p.api.reportStep({ task: t.task, step: 'build', body: 'ACCOUNT of success' });
  rmSync(t.p.path('old.pem'));
  t.p.write('.env', 'TOKEN=HIDDEN2');
  t.p.write('deploy/new.txt', key('HIDDEN3'));
  const { action, bundle } = await t.complete('build', { next: true });
  expect(action.kind).toBe('dispatch_judge');
  expect(bundle).toEqual(await t.bundle('build'));
  expect(bundle).toMatchObject({
    criteria: 'It handles zero.',
    artifacts: [{ key: 'plan', body: expect.stringContaining('## Goal') }],
    diff: { patch: expect.stringContaining('+export const divide'), withheld: ['.env', 'deploy/new.txt'] },
  });
  expect(JSON.stringify({ action, bundle })).not.toMatch(/ACCOUNT|PROMPT|HIDDEN/);
});

it('takes no verdict without a reviewed scope, no failure without a finding, and no approval in its place', async () => {
  const t = await handedIn();
  expect(await codeOf(t.judge('build', 'pass', { reviewed: [' '] }))).toBe('invalid_arguments');
  expect(await codeOf(t.judge('build', 'fail'))).toBe('invalid_arguments');
  expect(await codeOf(t.approve('build'))).toBe('step_not_ready');
  expect(await t.complete('build')).toMatchObject({ changed: false, step: { status: 'judging' } });
  expect((await t.judge('build', 'pass')).step.status).toBe('done');
  expect((await t.judge('build', 'pass')).changed).toBe(false);
});

it('charges a failing verdict once, passes on its findings, and stops when an edit leaves them standing', async () => {
  const t = await handedIn();
  const finding = ['divide.js:1 divides by zero'];
  await t.judge('build', 'fail', { finding });
  expect((await t.judge('build', 'fail', { finding })).changed).toBe(false);
  expect(await codeOf(t.judge('build', 'pass'))).toBe('step_not_ready');
  expect(await t.bundle('build')).toMatchObject({ last_failure: { findings: finding }, attempts: { used: 1 } });
  t.p.write('src/divide.js', '// Mended, honestly\n');
  await t.complete('build');
  expect((await t.judge('build', 'fail', { finding })).step.status).toBe('stopped');
  expect((await t.waive('build')).step.status).toBe('done');
});

it.each(['pass', 'fail'])('leaves a %s of low confidence to a person, at no cost', async (verdict) => {
  const t = await handedIn();
  await t.judge('build', verdict, { confidence: 'low', finding: ['Could not run it'] });
  expect(await codeOf(t.judge('build', 'pass'))).toBe('step_not_ready');
  expect((await t.p.api.inbox()).items).toMatchObject([{ kind: 'await_approval', findings: ['Could not run it'] }]);
  expect((await t.approve('build')).step.status).toBe('done');
  expect((await t.context()).spent.attempts).toBe(0);
});

it('takes no verdict on code that changed after it was handed in', async () => {
  const t = await handedIn();
  t.p.write('src/divide.js', 'changed');
  expect(await codeOf(t.judge('build', 'pass'))).toBe('evidence_stale');
  await t.complete('build');
  expect((await t.judge('build', 'pass')).step.status).toBe('done');
});

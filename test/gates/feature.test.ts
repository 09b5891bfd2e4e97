import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { onFiles } from '../support/database.js';
import { project } from '../support/project.js';
import { samples } from '../support/samples.js';
import { on, reviewText } from './fixtures.js';

const suite = `import assert from 'node:assert';
import test from 'node:test';
import { allow } from './limit.js';
test('request 101 is refused', () => assert.deepEqual([allow(100), allow(101)], [true, false]));
`;

it('takes a feature from a wrong implementation and a critical review to a pushed commit', async () => {
  const manifest = JSON.stringify({ type: 'module', scripts: { test: 'node --test' } });
  const p = await project({ check: false, files: { 'package.json': manifest } });
  const remote = p.addRemote();
  const t = on(p, (await p.api.createTask({ title: 'Limit requests' })).task.id);
  await p.drive(t.task, { until: 'implement' });

  await t.artifact('verification');
  p.write('limit.test.js', suite);
  p.write('limit.js', 'export const allow = (count) => count <= 101;\n');
  expect((await t.refused('implement')).details.output).toContain('request 101 is refused');
  p.write('limit.js', 'export const allow = (count) => count <= 100;\n');
  await t.complete('implement', { next: true });

  await t.artifact('review', reviewText('changes_required'));
  p.write('limit.js', 'const LIMIT = 100;\nexport const allow = (count) => count <= LIMIT;\n');
  expect((await t.refused('review_code')).code).toBe('scope_violation');
  p.write('limit.js', 'export const allow = (count) => count <= 100;\n');
  expect((await t.refused('review_code')).details.action.step_id).toBe('implement');
  p.write('limit.js', 'const LIMIT = 100;\nexport const allow = (count) => count <= LIMIT;\n');
  await p.drive(t.task, { until: 'commit_push' });

  expect((await t.commit({ message: 'Limit each user' })).action.kind).toBe('await_approval');
  expect(p.git('log', '--format=%s')).toBe('Begin');
  expect(await t.approve('commit_push')).toMatchObject({ pushed: true, action: { kind: 'done' } });
  expect(p.git('status', '--porcelain')).toBe('');
  expect(p.git('-C', remote, 'log', '--format=%s')).toBe('Limit each user\nBegin');
  expect(p.git('-C', remote, 'show', 'main:limit.js')).toContain('LIMIT');
  if (onFiles) expect(p.git('-C', remote, 'grep', '-h', '"task": "', 'main', '--', '*/task.yaml')).toContain('done');
});

it('takes at most 14 calls and 20 KB for an untroubled feature, approvals included', async () => {
  const p = await project();
  p.addRemote();
  const outputs = [];
  const call = (...args) => {
    outputs.push(p.run([...args, '--json']).stdout);
    return JSON.parse(outputs.at(-1));
  };
  let { action, bundle } = call('task', 'create', '--title', 'Limit requests', '--start');
  while (action.kind !== 'done' && outputs.length < 20) {
    const { kind, task_id, step_id } = action;
    for (const { key, path } of bundle?.outputs ?? []) writeFileSync(path, samples[key]);
    if (step_id === 'implement') p.write('limit.js', 'code');
    if (kind === 'await_approval') ({ action, bundle } = call('approve', task_id, step_id, '--next'));
    else if (step_id !== 'commit_push') ({ action, bundle } = call('step', 'complete', task_id, step_id, '--next'));
    else {
      call('commit-push', task_id, '--dry-run');
      ({ action, bundle } = call('commit-push', task_id, '--message', 'Limit each user'));
    }
  }
  expect(JSON.parse(outputs.at(-1)).pushed).toBe(true);
  expect(outputs.length).toBeLessThanOrEqual(14);
  expect(Buffer.byteLength(outputs.join(''))).toBeLessThanOrEqual(20_000);
});

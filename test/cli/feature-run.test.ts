import { basename } from 'node:path';
import { expect, it } from 'vitest';
import { onFiles } from '../support/database.js';
import { project } from '../support/project.js';
import { samples } from '../support/samples.js';

it('takes a feature task to the archive by the long-hand commands, with their documented keys', async () => {
  const p = await project();
  expect(p.ok('config', 'validate').errors).toEqual([]);
  expect(p.ok('workflow', 'list').workflows.map(({ id }) => id)).toEqual(
    expect.arrayContaining(['feature', 'composite_feature']),
  );
  const flags = ['--workflow', 'feature', '--title', 'Fix 502 on /reports', '--variant', 'brief=root_cause'];
  const { id } = p.ok('task', 'create', ...flags).task;
  const routing = { session_type: 'discussion', model_tier: 'advanced', optional: false, title: 'Agree on the brief' };
  const variants_keys = ['feature', 'root_cause', 'problem_inventory'];
  expect(p.ok('task', 'ready-steps', id).ready).toMatchObject([{ id: 'brief', ...routing, variants_keys }]);
  expect(p.ok('step', 'show', id, 'brief').bundle.step).toMatchObject({ ...routing, variant: 'root_cause' });
  expect(p.ok('artifact', 'resolve', id, 'brief').artifact.path).toBe(p.path(p.folder(id), 'brief.md'));

  const steps = { brief: 'brief', design: 'design', plan: 'plan', implement: 'verification', review_code: 'review' };
  for (const [step, key] of Object.entries(steps)) {
    await p.artifact(id, key);
    if (p.ok('step', 'complete', id, step).action.kind === 'await_approval') p.ok('approve', id, step);
  }
  expect(p.ok('status', id)).toMatchObject({ progress: { done: 5, total: 8, pct: 62.5 }, blockers: [], children: [] });
  p.ok('publish', id);
  expect(p.read(`docs/${id}/design.md`)).toBe(samples.design);
  expect(basename(p.ok('archive', id).archived_to)).toMatch(
    onFiles ? new RegExp(`^\\d{4}-\\d\\d-\\d\\d-${id}-fix-502-on-reports$`) : id,
  );
  expect(p.exists(`tasks/${id}`)).toBe(false);
  expect(p.ok('archive', 'list').tasks).toMatchObject([{ id }]);
  expect(p.ok('archive', 'show', id).task.id).toBe(id);
  expect(p.run(['archive', 'read', id, 'plan']).stdout).toBe(samples.plan);
  expect(p.ok('task', 'inspect', id).task.snapshot.value.steps.archive).toBe('done');
});

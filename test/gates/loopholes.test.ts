import { expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';

it('still refuses a write out of scope after the step is started', async () => {
  const p = await project();
  const task = await p.task([{ id: 'read', writes: 'none' }]);
  p.write('stray.txt', 'x');
  expect((await refusal(p.api.completeStep({ task, step: 'read' }))).code).toBe('scope_violation');
  await p.api.next({ task, start: true });
  expect((await refusal(p.api.completeStep({ task, step: 'read' }))).details.paths).toEqual(['stray.txt']);
});

it('gives one judge all criteria and one person all questions, so that a repeat passes nothing unseen', async () => {
  const p = await project();
  const task = await p.task([
    { id: 'ship', gates: [{ judge: 'Sound?' }, { approve: 'Now?' }, { judge: 'Safe?' }, { approve: 'Sure?' }] },
  ]);
  const { bundle } = await p.api.completeStep({ task, step: 'ship', next: true });
  expect(bundle.criteria).toBe('Sound?\nSafe?');
  const verdict = { task, step: 'ship', verdict: 'pass', confidence: 'low', reviewed: ['all'] };
  expect((await p.api.judgeStep(verdict)).action.why).toContain('Sound?\nSafe?\nNow?\nSure?');
  expect((await p.api.judgeStep(verdict)).changed).toBe(false);
  expect((await p.api.approve({ task, step: 'ship' })).step.status).toBe('done');
  expect((await p.api.approve({ task, step: 'ship' })).changed).toBe(false);
});

it('does not archive a done task whose artifact was edited afterwards', async () => {
  const p = await project();
  const task = await p.task([{ id: 'plan', creates: ['plan'], gates: [{ approve: 'Good?' }] }], {
    artifacts: { plan: { type: 'plan' } },
  });
  await p.drive(task);
  await p.artifact(task, 'plan');
  expect((await refusal(p.api.archive({ task }))).code).toBe('artifact_drift');
  await p.api.acceptStep({ task, step: 'plan' });
  expect((await p.api.archive({ task })).task.archived_at).toEqual(expect.any(String));
});

it("takes no notice of Owl's own files being installed during a step that may write nothing", async () => {
  const p = await project();
  const task = await p.task([{ id: 'read', writes: 'none' }]);
  await p.api.startStep({ task });
  await p.api.init({ agent: ['opencode'] });
  expect((await p.api.completeStep({ task, step: 'read' })).step.status).toBe('done');
});

it('does not finish implement on a verification that says it failed', async () => {
  const p = await project();
  const task = (await p.api.createTask({ title: 'Honest' })).task.id;
  await p.drive(task, { until: 'implement' });
  await p.artifact(task, 'verification', samples.verification.replace('passed', 'failed'));
  const { details } = await refusal(p.api.completeStep({ task, step: 'implement' }));
  expect(details.violations).toMatchObject([{ type: 'completion_requirement', field: 'status' }]);
});

it('commits a file that an abandoned task once changed', async () => {
  const p = await project();
  const steps = [{ id: 'build' }, { id: 'commit', action: 'commit' }];
  const old = await p.task(steps);
  await p.drive(old, { until: 'commit', work: { build: () => p.write('README.md', 'One\n') } });
  await p.api.abandonTask({ task: old });
  p.commitAll();
  await p.drive(await p.task(steps), { work: { build: () => p.write('README.md', 'Two\n') } });
  expect(p.git('show', 'HEAD:README.md')).toBe('Two');
});

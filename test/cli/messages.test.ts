import { expect, test } from 'vitest';
import { node, project, refusal } from '../support/project.js';

const printed = (p, line) => {
  const { stdout, stderr } = p.run(line.split(' '));
  return stdout + stderr;
};

test('a failed check says how many attempts it has cost, and a free trial does not', async () => {
  const p = await project({ git: false, check: node('process.exit(1)') });
  await p.task([{ id: 'work', gates: [{ check: 'test' }] }]);
  expect(printed(p, 'verify')).not.toContain('Attempts');
  expect(printed(p, 'step complete work')).toContain('Attempts used: 1 of 3.');
});

test('unlimited attempts are not shown as a number', async () => {
  const p = await project({ git: false, check: node('process.exit(1)') });
  const steps = [{ id: 'work', gates: [{ check: 'test' }], on_fail: { max_attempts: 'unlimited' } }];
  await p.task(steps, { budget: { attempts: 9 } });
  expect(printed(p, 'step complete work')).toContain('Attempts used: 1.');
  expect(printed(p, 'task diagram')).toContain('stops at 2 failures alike; 1 so far');
});

test("in a family, a result names its task where the card is another's, and the tree shows who waits", async () => {
  const p = await project({ git: false });
  const workflow = await p.workflow([{ id: 'brief' }], { id: 'part' });
  const parent = await p.task([{ id: 'brief' }, { id: 'join', requires_children: true }], { kind: 'composite_task' });
  const first = (await p.api.createChild({ parent, title: 'First', workflow })).task.id;
  await p.api.createChild({ parent, title: 'Second', workflow, after: [first] });
  expect(printed(p, 'step complete brief')).toMatch(new RegExp(`^Step brief of ${parent} is done[^]*Next: ${first}`));
  expect(printed(p, 'task tree')).toContain(`Second  (brief: ready; after ${first})`);
});

test('a workflow is shown with its conditions', async () => {
  const p = await project({ git: false });
  await p.api.addWorkflow({ workflow: 'adaptive' });
  expect(printed(p, 'workflow show adaptive')).toContain('only if brief.plan is inline; creates plan');
});

test('a document that is passed over is named with the reason', async () => {
  const p = await project({ git: false });
  await p.task(
    [
      { id: 'write', creates: ['design'], optional: true },
      { id: 'docs', action: 'publish' },
    ],
    {
      artifacts: { design: { type: 'design' } },
      publishes: [{ from: '{{task.id}}/design.md', to: 'design.md', optional: true }],
    },
  );
  await p.api.skipStep({ step: 'write', reason: 'Not needed' });
  expect(printed(p, 'publish')).toContain('Not published, since it was not written: design');
});

test('a definition can be named by a path that ends in capitals', async () => {
  const p = await project({ git: false });
  p.write('MINE.YAML', 'id: mine\nsteps: [{ id: a, session_type: execution }]');
  expect((await p.api.validateWorkflow({ workflow: 'MINE.YAML' })).valid).toBe(true);
});

test.each([
  ['editWorkflow', { workflow: 'feature', set: ['steps.pln.optional=true'] }, 'Did you mean "plan"?'],
  ['editWorkflow', { workflow: 'feature', set: ['steps.plan.creates=[plan, notes]'] }, 'no entry in "artifacts"'],
  ['editWorkflow', { workflow: 'feature', set: ['artifacts.plan.type=notes'] }, 'owl artifact-type new'],
  ['setConfig', { key: 'settings.workflows.enabled', value: '["bugfix"]' }, 'owl workflow add'],
])('%s %j is told: %s', async (call, input, advice) => {
  const { message, fix } = await refusal((await project({ git: false })).api[call](input));
  expect(`${message} ${fix}`).toContain(advice);
});

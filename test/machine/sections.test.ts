import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { createActor, createMachine } from 'xstate';
import { actions, buildWorkflow, compileWorkflow, guards } from '../../src/index.js';
import { TaskActor } from '../../src/machine/actor.js';
import { Sections } from '../../src/machine/sections.js';
import { definitions, json, moves, World } from './random.js';

const stamp = { at: '2030-01-01T00:00:00.000Z', by: 'someone', via: 'test' };
const stateOf = (actor) => json({ value: actor.getSnapshot().value, context: actor.getSnapshot().context });

const chain = (length, rest) =>
  buildWorkflow({
    id: 'long',
    steps: Array.from({ length }, (_, n) => ({
      id: `s${n}`,
      session_type: 'execution',
      requires: n ? [`s${n - 1}`] : [],
    })),
    ...rest,
  });

function created(workflow) {
  const actor = TaskActor.restore({ workflow });
  actor.send({ type: 'task.created', ...stamp });
  return actor;
}

it('reaches the same states in sections as the whole definition does', async () => {
  const property = fc.property(definitions, moves, (definition, played) => {
    const world = new World(definition, 'large');
    for (const move of played) world.play(move);
    const whole = createActor(createMachine(compileWorkflow(world.workflow), { guards, actions })).start();
    const parts = createActor(new Sections(world.workflow)).start();
    for (const event of world.log) {
      whole.send(event);
      parts.send(event);
      expect(stateOf(parts)).toEqual(stateOf(whole));
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 200 * Number(process.env.OWL_TEST_DEPTH ?? 1) });
});

it('finishes a chain of 500 steps, explains a refusal at its end, and resets all of it', () => {
  const workflow = chain(500);
  const actor = created(workflow);
  const submission = (step) => ({ type: 'step.submitted', ...stamp, step, artifacts: {} });
  expect(actor.objection(submission('s499')).guard).toBe('requiresMet');
  expect(actor.send(submission('s500')).code).toBe('unknown_step');
  for (const step of workflow.steps.keys()) expect(actor.send(submission(step))).toBeUndefined();
  expect(actor.snapshot.value.task).toBe('done');

  const restored = TaskActor.restore({ workflow, snapshot: json(actor.snapshot) });
  restored.send({ type: 'step.reopened', ...stamp, step: 's0' });
  expect(restored.snapshot.value).toEqual(created(workflow).snapshot.value);
});

it('takes the children of a long workflow into abandonment with it', () => {
  const [parent, child] = [chain(30, { kind: 'composite_task' }), chain(30)].map((workflow) => ({
    workflow,
    snapshot: created(workflow).snapshot,
  }));
  const actor = TaskActor.restore({ ...parent, children: new Map([['child', child]]) });
  actor.send({ type: 'task.abandoned', ...stamp });
  expect(actor.children.get('child').taken).toMatchObject([{ type: 'task.abandoned', with_parent: true }]);
});

it.each([{ stranger: 'done' }, { s20: 'judging' }])('calls a long task with the steps %o damaged', (steps) => {
  const workflow = chain(30);
  const snapshot = json(created(workflow).snapshot);
  Object.assign(snapshot.value.steps, steps);
  expect(() => TaskActor.restore({ workflow, snapshot }).send({ type: 'task.updated', ...stamp })).toThrow(
    expect.objectContaining({ code: 'task_damaged' }),
  );
});

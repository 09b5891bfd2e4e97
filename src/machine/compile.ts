import { type Step, type Workflow, worksOnCode } from '../workflow/workflow.js';
import type { ActionCall } from './actions.js';
import { compileStep } from './compile-step.js';
import type { Frame, MachineDefinition, StateDefinition, Transition } from './definition.js';
import { resetOf } from './relations.js';
import type { RuleCall } from './rules.js';
import type { Context } from './state.js';

/** Turns a workflow into an XState definition: one region for the task, and one for each step. */
export function compileWorkflow(workflow: Workflow): MachineDefinition {
  return { ...regionCompiler(workflow)([...workflow.steps.values()]), context: initialContext(workflow) };
}

/** Gives a function that compiles the task's region together with those of some steps. */
export function regionCompiler(workflow: Workflow): (steps: Step[]) => StateDefinition & { id: string } {
  const coders = [...workflow.steps.values()].filter(worksOnCode).map(({ id }) => id);
  const frame: Frame = {
    before: [{ type: 'observe', params: { coders } }],
    after: workflow.kind === 'composite_task' ? [{ type: 'leadChildren' }] : [],
  };
  const task = compileTask(workflow, frame);
  return (steps) => ({
    id: workflow.id,
    type: 'parallel',
    states: {
      task,
      steps: {
        type: 'parallel',
        states: Object.fromEntries(steps.map((step) => [step.id, compileStep(step, workflow, frame)])),
      },
    },
  });
}

export function initialContext({ steps }: Workflow): Context {
  const records = Object.fromEntries([...steps.keys()].map((id) => [id, {}]));
  return { inputs: {}, spent: { attempts: 0, ms: 0 }, checks: {}, artifacts: {}, steps: records };
}

function compileTask(workflow: Workflow, frame: Frame): StateDefinition {
  const command = (rules: RuleCall[], actions: ActionCall[], target?: string): Transition => ({
    ...(target && { target }),
    guard: { type: 'allows', params: { rules } },
    actions: [...frame.before, ...actions, ...frame.after],
  });
  const held = [...workflow.steps.values()]
    .filter((step) => step.requires_children)
    .flatMap((step) => [step.id, ...step.descendants]);
  const sources = Object.fromEntries([...workflow.artifacts].map(([key, { creators }]) => [key, creators]));
  const notClosed: RuleCall = { type: 'notClosed' };
  return {
    initial: 'open',
    on: {
      'task.created': command([{ type: 'notCreated' }], [{ type: 'create' }]),
      'task.updated': command([notClosed], []),
      'task.migrated': command([notClosed, { type: 'notAbandoned' }], []),
      'task.repaired': command([], []),
      'task.archived': command(
        [
          { type: 'notArchived' },
          { type: 'noOpenChildren' },
          { type: 'finished' },
          { type: 'noDrift', params: { sources } },
          { type: 'movesWithParent' },
        ],
        [{ type: 'archive' }],
      ),
      'task.promoted': command([notClosed, { type: 'notAbandoned' }, { type: 'finished' }], [{ type: 'promote' }]),
      'task.unarchived': command([{ type: 'isArchived' }], [{ type: 'unarchive' }]),
      ...(workflow.kind === 'composite_task' && {
        'children.changed': command(
          [notClosed],
          [{ type: 'noteChildren', params: { held: resetOf([...new Set(held)], workflow) } }],
        ),
      }),
    },
    states: {
      open: {
        always: [{ guard: { type: 'allSettled' }, target: 'done' }],
        on: { 'task.abandoned': command([], [{ type: 'abandon' }], 'abandoned') },
      },
      done: {
        always: [{ guard: { type: 'someUnsettled' }, target: 'open', actions: [{ type: 'revive' }] }],
        on: { 'task.abandoned': command([{ type: 'isUnpromoted' }], [{ type: 'abandon' }], 'abandoned') },
      },
      abandoned: { on: { 'task.reopened': command([notClosed], [{ type: 'revive' }], 'open') } },
    },
  };
}

import type { Step, Workflow } from '../workflow/workflow.js';
import { only, type Transition } from './definition.js';
import { outputsOf, resetOf } from './relations.js';
import type { StepStatus } from './state.js';

/** The states in which a step can rest, each with the transitions by which it leaves without a command. */
export function restingStates(definition: Step, workflow: Workflow): Map<StepStatus, Transition[]> {
  const { id: step, gates, ancestors, descendants, when } = definition;
  const { budget } = workflow.definition;
  const prerequisites = { ancestors, children: definition.requires_children };
  const creators = workflow.artifacts.get(when?.artifact ?? '')?.creators.filter((id) => ancestors.includes(id)) ?? [];
  const condition = when && { ...prerequisites, when, creators };

  const reset: Transition = { guard: { type: 'wasReset', params: { step } }, target: 'pending' };
  const skipIfFalse: Transition[] = condition
    ? [
        {
          guard: { type: 'conditionFalse', params: condition },
          target: 'skipped',
          actions: [{ type: 'skipByCondition', params: { step, outputs: outputsOf(definition, workflow) } }],
        },
      ]
    : [];
  const returnIfTrue: Transition[] = condition
    ? [
        {
          guard: { type: 'conditionNowTrue', params: { ...condition, step } },
          target: 'pending',
          actions: [{ type: 'resetSteps', params: resetOf([step, ...descendants], workflow) }],
        },
      ]
    : [];
  const stopIfSpent = only<Transition>(budget, {
    guard: { type: 'budgetSpent', params: budget ?? {} },
    target: 'stopped',
    actions: [{ type: 'stopForBudget', params: { step } }],
  });
  const waitIfBlocked: Transition = { guard: { type: 'blocked', params: prerequisites }, target: 'pending' };
  const hasJudge = gates.some(({ kind }) => kind === 'judge');

  const states = new Map<StepStatus, Transition[]>()
    .set('pending', [...skipIfFalse, { guard: { type: 'unblocked', params: prerequisites }, target: 'ready' }])
    .set('ready', [reset, waitIfBlocked, ...skipIfFalse, ...stopIfSpent])
    .set('running', [reset, ...stopIfSpent]);
  if (hasJudge) states.set('judging', [reset]);
  if (hasJudge || gates.some(({ kind }) => kind === 'approve')) states.set('awaiting_approval', [reset]);
  if (definition.action) states.set('acting', [reset]);
  states.set('done', [reset]);
  if (definition.optional || when) states.set('skipped', [reset, ...returnIfTrue]);
  return states.set('stopped', []);
}

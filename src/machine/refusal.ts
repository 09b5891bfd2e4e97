import type { Workflow } from '../workflow/workflow.js';
import type { StateDefinition } from './definition.js';
import { firstRefusal, type Refusal, type RuleCall } from './rules.js';
import { childrenFinished, recordOf, type Snapshot, type StepEvent, type StepRecord, type TaskEvent } from './state.js';

/** `guard` is the rule that refused, or `state` where the present state has no transition for the event. */
export type Objection = Refusal & { guard: RuleCall['type'] | 'state' };

export const stopReasons = {
  max_attempts: 'it used all its attempts',
  no_progress: 'it failed the same way after a change',
  budget: "the task's budget is spent",
};

/** Completing a step starts it, even if that is refused for its scope. A later start would take those changes into its baseline. */
export const startsAnyway = (objection: Objection | undefined, { begun }: StepRecord) =>
  objection?.guard === 'inScope' && !begun;

/** Says why the machine does not take an event. Call it only for one that it does not take. */
export function explainRefusal(
  workflow: Workflow,
  definition: StateDefinition,
  snapshot: Snapshot,
  event: TaskEvent,
): Objection {
  const moment = { context: snapshot.context, event };
  const region = 'step' in event ? definition.states?.steps?.states?.[event.step] : definition.states?.task;
  const state = 'step' in event ? snapshot.value.steps[event.step] : snapshot.value.task;
  const guard = (region?.states?.[state ?? '']?.on?.[event.type] ?? region?.on?.[event.type])?.guard;
  const rules: RuleCall[] =
    guard?.type === 'allows' ? guard.params.rules : [{ type: 'notClosed' }, { type: 'notAbandoned' }];
  const refusal = firstRefusal(moment, rules);
  if (refusal) return refusal;
  if ('step' in event) return { guard: 'state', ...wrongState(workflow, snapshot, event) };
  return {
    code: 'task_done',
    message: `The task is ${snapshot.value.task}.`,
    fix: 'owl status <task>',
    guard: 'state',
  };
}

function wrongState(workflow: Workflow, { value, context }: Snapshot, event: StepEvent): Refusal {
  const { step: id, type } = event;
  const step = workflow.steps.get(id);
  const status = value.steps[id];
  if (!step || !status) return { code: 'unknown_step', message: `The workflow has no step "${id}".` };
  if (type === 'step.skipped' && !step.optional) {
    return {
      code: 'step_not_optional',
      message: `Step ${id} is required, so it cannot be skipped.`,
      fix: 'owl next <task>',
    };
  }
  if (status === 'stopped') {
    const { stop = 'max_attempts' } = recordOf(context, id);
    return {
      code: 'step_stopped',
      message: `Step ${id} is stopped: ${stopReasons[stop]}.`,
      fix: `A person runs: owl step retry <task> ${id}`,
      details: { stop },
    };
  }
  if (status === 'pending') {
    const archives = step.action === 'archive' ? [{ type: 'noOpenChildren' } as const] : [];
    const waiting = firstRefusal({ context, event }, [
      ...archives,
      { type: 'requiresMet', params: { step: id, ancestors: step.ancestors } },
      { type: 'noOpenChildren' },
    ]);
    if (waiting) return waiting;
    if (!childrenFinished(context)) {
      const fix = 'owl task child create --parent <task> --title <title>';
      return {
        code: 'composite_with_unready_children',
        message: `Step ${id} waits until a child is done, and none is.`,
        fix,
      };
    }
  }
  const fix =
    status === 'done' || status === 'skipped' ? `To do it again: owl step reopen <task> ${id}` : 'owl next <task>';
  return {
    code: 'step_not_ready',
    message: `Step ${id} is ${status.replace('_', ' ')}, so it cannot be ${type.slice('step.'.length)}.`,
    fix,
  };
}

import type { ConditionDefinition, WorkflowDefinition } from '../generated/workflow.js';
import { pendingGate, type StepGates } from './assessment.js';
import { firstRefusal, type RuleCall } from './rules.js';
import { allSettled, childrenFinished, type Context, type Moment, type Of, recordOf } from './state.js';

export type Budget = NonNullable<WorkflowDefinition['budget']>;

export interface Prerequisites {
  ancestors: string[];
  children: boolean;
}

export interface Condition extends Prerequisites {
  when: ConditionDefinition;
  /** The earlier steps that create the artifact asked about. */
  creators: string[];
}

function unblocked(context: Context, { ancestors, children }: Prerequisites): boolean {
  return (
    context.created === true &&
    ancestors.every((id) => context.steps[id]?.settled) &&
    (!children || childrenFinished(context))
  );
}

function holds(context: Context, { when, creators }: Condition): boolean {
  const among = (value: string | undefined) => when.in?.some((allowed) => String(allowed) === value) ?? false;
  if (when.input) return among(context.inputs[when.input]);
  const facts = context.artifacts[when.artifact ?? ''];
  if (!facts?.hash || !creators.some((id) => recordOf(context, id).settled === 'done')) return false;
  if (when.field) return among(facts.fields?.[when.field]);
  return (facts.matches?.includes(when.matches ?? when.not_matches ?? '') ?? false) === (when.matches !== undefined);
}

export function budgetSpent({ spent }: Context, { attempts = Infinity, minutes = Infinity }: Budget): boolean {
  return spent.attempts >= attempts || spent.ms >= minutes * 60_000;
}

/** The implementations of the guards that a compiled definition names. */
export const guards = {
  /** Guards every command: the event is for this step, and no rule refuses it. */
  allows: (moment: Moment, { step, rules }: { step?: string; rules: RuleCall[] }) =>
    (step === undefined || ('step' in moment.event && moment.event.step === step)) && !firstRefusal(moment, rules),

  unblocked: ({ context }: Moment, params: Prerequisites) => unblocked(context, params),
  blocked: ({ context }: Moment, params: Prerequisites) => !unblocked(context, params),
  conditionFalse: ({ context }: Moment, params: Condition) =>
    !context.deciding && unblocked(context, params) && !holds(context, params),
  conditionNowTrue: ({ context }: Moment, params: Condition & Of) =>
    !context.deciding &&
    recordOf(context, params.step).skip?.automatic === true &&
    unblocked(context, params) &&
    holds(context, params),
  wasReset: ({ context }: Moment, { step }: Of) => !recordOf(context, step).reached,
  budgetSpent: ({ context }: Moment, budget: Budget) => !context.deciding && budgetSpent(context, budget),

  atLimit: ({ context }: Moment, { step }: Of) => recordOf(context, step).stop !== undefined,
  failed: ({ context }: Moment, { step }: Of) => recordOf(context, step).unrouted === true,
  failedAtWork: ({ context, event }: Moment, { step }: Of) =>
    recordOf(context, step).unrouted === true && event.type === 'step.submitted',
  needsJudge: ({ context }: Moment, params: StepGates) =>
    params.gates[pendingGate(params, context) ?? -1]?.kind === 'judge' && !recordOf(context, params.step).doubt,
  needsPerson: ({ context }: Moment, params: StepGates) => pendingGate(params, context) !== undefined,

  allSettled: ({ context }: Moment) => allSettled(context),
  someUnsettled: ({ context }: Moment) => !allSettled(context),
};

// How failures, resets and a person's renewals change the context.
import type { Failure } from '../generated/task.js';
import { type Budget, budgetSpent } from './guards.js';
import {
  type Context,
  type EventOf,
  type Facts,
  isUnchanged,
  type Moment,
  type Of,
  recordOf,
  sameWork,
  type StepRecord,
  withRecord,
  workFound,
  workOf,
} from './state.js';

export interface Limits extends Of {
  max_attempts: number;
  no_progress: number;
  budget: Budget;
}

export interface Reset {
  steps: string[];
  /** The archive step is among them. */
  unarchives: boolean;
  /** Those with a scope that follow none among them that works on the code. */
  heirs: string[];
}

/** Records a failure, costs the step an attempt, and notes the limit that this reaches, if any. */
export function charge(
  context: Context,
  event: Facts,
  limits: Limits,
  { failure, signature }: { failure: Failure; signature: string },
): Context {
  const { attempts: before = 0, streak } = recordOf(context, limits.step);
  const attempts = before + 1;
  const count = streak?.signature !== signature ? 1 : streak.count + (sameWork(streak.work, workFound(event)) ? 0 : 1);
  const charged = { ...context, spent: { ...context.spent, attempts: context.spent.attempts + 1 } };
  const reached = {
    max_attempts: attempts >= limits.max_attempts,
    no_progress: count >= limits.no_progress,
    budget: budgetSpent(charged, limits.budget),
  };
  const stop = (['max_attempts', 'no_progress', 'budget'] as const).find((limit) => reached[limit]);
  return withRecord(charged, limits.step, {
    attempts,
    streak: { signature, count, work: workOf(event, event.tree) },
    failure,
    unrouted: true,
    stop,
  });
}

export function giveUp({ context, event }: Moment<EventOf<'step.failed'>>, limits: Limits): Context {
  const { step } = limits;
  const failure: Failure = { step, kind: 'gave_up', message: event.reason, by: event.by };
  return charge(withRecord(context, step, { begun: true }), event, limits, { failure, signature: event.signature });
}

export function reject({ context, event }: Moment<EventOf<'step.rejected'>>, { step }: Of): Context {
  const findings = recordOf(context, step).doubt?.findings;
  return withRecord(context, step, {
    failure: { step, kind: 'rejected', message: event.reason, by: event.by, findings },
    unrouted: true,
  });
}

/** Voids the steps' evidence and approvals. Their counters survive, and so does a stop. */
export function reset(context: Context, { steps, unarchives }: Reset): Context {
  const records = { ...context.steps };
  for (const id of steps) {
    const record = recordOf(context, id);
    const { variant, attempts, streak, failure, stop, hand_in, work, stale } = record;
    const kept = { variant, attempts, streak, failure, stop, hand_in, stale: work?.artifacts ?? stale };
    if (!isUnchanged(kept, record)) records[id] = kept;
  }
  return { ...context, steps: records, archived_at: unarchives ? undefined : context.archived_at };
}

/**
 * Resets `target` and what follows it. A change that broke the scope of a step under way stays on the books until a
 * step that may make it is handed in, so going back to a discussion does not excuse it.
 */
function sendBack(context: Context, event: Facts, target: string, later: Reset, repair: Failure | undefined): Context {
  const strayed = event.strayed?.find((id) => later.steps.includes(id));
  const baseline = strayed ? recordOf(context, strayed).baseline : (recordOf(context, target).baseline ?? context.tree);
  const next = (strayed ? later.heirs : []).reduce(
    (sum, heir) => withRecord(sum, heir, { baseline, begun: true }),
    reset(context, later),
  );
  return withRecord(next, target, { baseline, begun: true, repair });
}

export function reopen(
  { context, event }: Moment<EventOf<'step.reopened'>>,
  { step, later }: Of & { later: Reset },
): Context {
  const repair: Failure | undefined = event.reason
    ? { step, kind: 'reopened', message: event.reason, by: event.by }
    : undefined;
  return sendBack(context, event, step, later, repair);
}

/** Spares a waiting step that holds nothing but the baseline which `sendBack` gave it. */
export function resetSteps({ context }: Moment<unknown>, later: Reset): Context {
  const steps = later.steps.filter((id) => {
    const { begun, reached, work } = recordOf(context, id);
    return !begun || reached === true || work !== undefined;
  });
  return reset(context, { ...later, steps });
}

/** Follows `on_fail.goto`. A step that repairs itself keeps its baseline, and `later` then holds only what follows it. */
export function route(
  { context, event }: Moment<Facts>,
  { step, goto, later }: Of & { goto: string; later: Reset },
): Context {
  const { failure, unrouted } = recordOf(context, step);
  if (!unrouted) return context;
  if (goto !== step) return sendBack(context, event, goto, later, failure);
  return withRecord(resetSteps({ context, event }, later), step, {
    unrouted: undefined,
    doubt: undefined,
    repair: failure,
  });
}

export function stopForBudget({ context }: Moment, { step }: Of): Context {
  return withRecord(context, step, { stop: 'budget' });
}

function restart(context: Context, step: string, budget: Budget, change: Partial<StepRecord>): Context {
  const spent = budgetSpent(context, budget) ? { ...context.spent, attempts: 0, ms: 0 } : context.spent;
  return withRecord({ ...context, spent }, step, { ...change, stop: undefined });
}

export function retry({ context, event }: Moment<EventOf<'step.retried'>>, { step, budget }: Limits): Context {
  const checks = { ...context.checks, ...event.checks };
  const { failure, unrouted, repair } = recordOf(context, step);
  const { reason: advice, by } = event;
  // The advice travels with the failure that is about to be sent back, or else stays with this step.
  const advised: Partial<StepRecord> =
    failure && unrouted
      ? { failure: { ...failure, advice } }
      : { repair: repair ? { ...repair, advice } : { step, kind: 'reopened', message: advice ?? '', by } };
  return restart({ ...context, checks }, step, budget, {
    attempts: undefined,
    streak: undefined,
    ...(advice && advised),
  });
}

export function waive({ context, event }: Moment<EventOf<'step.waived'>>, { step, budget }: Limits): Context {
  if (event.gate === 'scope')
    return restart(context, step, budget, {
      baseline: event.tree,
      begun: true,
      excused: event.reason,
      unrouted: undefined,
    });
  const waivers = {
    ...recordOf(context, step).waivers,
    [String(event.gate)]: { work: workFound(event), by: event.by, reason: event.reason },
  };
  return restart(context, step, budget, { waivers, failure: undefined, unrouted: undefined });
}

// How a step's progress changes the context.
import type { Evidence } from '../generated/task.js';
import { assess, type StepGates } from './assessment.js';
import { charge, type Limits } from './repair-updates.js';
import {
  type Context,
  type EventOf,
  type Moment,
  type Of,
  recordOf,
  sameWork,
  type StepStatus,
  type Submission,
  withRecord,
  workFound,
  workOf,
} from './state.js';

/** Guards cannot see another region's state, so each state leaves in the context what they need to know of it. */
export function enter({ context: before }: Moment, { step, status }: Of & { status: StepStatus }): Context {
  const context = before.deciding ? { ...before, deciding: undefined } : before;
  const record = recordOf(context, step);
  return withRecord(context, step, {
    reached: status === 'pending' ? undefined : true,
    settled: status === 'done' || status === 'skipped' ? status : undefined,
    running: status === 'running' || status === 'judging' ? true : undefined,
    ...(status === 'ready' && { baseline: (record.begun ? record.baseline : undefined) ?? context.tree }),
    ...(status === 'done' && {
      repair: undefined,
      stale: undefined,
      baseline: undefined,
      begun: undefined,
      alongside: undefined,
      waivers: undefined,
      excused: undefined,
    }),
  });
}

/** A result may yet fail, so no other step is skipped or stopped on the strength of it. */
export function deliberate({ context }: Moment): Context {
  return { ...context, deciding: true };
}

export function start({ context, event }: Moment<EventOf<'step.started'>>, { step }: Of): Context {
  const record = recordOf(context, step);
  const first = record.begun ? {} : { begun: true, baseline: event.tree, alongside: undefined };
  const next = {
    ...context,
    checks: { ...event.checks, ...context.checks },
    ...(event.rebased && { base: event.tree, inherited: undefined }),
  };
  return withRecord(next, step, { ...first, variant: event.variant ?? record.variant });
}

interface Skipping extends Of {
  /** For each artifact of the step, all the steps that create it. */
  outputs: Record<string, string[]>;
}

/** What a skipped step once handed in is a draft again, and passes no later gate. */
function withoutDrafts(context: Context, outputs: Skipping['outputs']): Context {
  const stands = (key: string) =>
    !Object.hasOwn(outputs, key) || outputs[key]?.some((id) => recordOf(context, id).settled === 'done');
  return {
    ...context,
    artifacts: Object.fromEntries(Object.entries(context.artifacts).filter(([key]) => stands(key))),
  };
}

export function skip({ context, event }: Moment<EventOf<'step.skipped'>>, { step, outputs }: Skipping): Context {
  return withRecord(withoutDrafts(context, outputs), step, { skip: { reason: event.reason } });
}

export function skipByCondition({ context }: Moment, { step, outputs }: Skipping): Context {
  return withRecord(withoutDrafts(context, outputs), step, {
    skip: { reason: 'Its condition is false.', automatic: true },
  });
}

/** `vouched` says that a person who accepts edited work answers the step's approvals too. */
export function submit(
  { context, event }: Moment<Submission>,
  params: StepGates & Limits & { vouched: boolean },
): Context {
  const { step, gates } = params;
  const record = recordOf(context, step);
  const { evidence, failed } = assess(params, context, event);
  const found = workFound(event);
  gates.forEach(({ kind }, position) => {
    const waiver = record.waivers?.[position];
    const earlier = record.evidence?.[position];
    if (kind === 'judge' && waiver && sameWork(waiver.work, found))
      evidence[position] = { result: 'waived', at: event.at, by: waiver.by, reason: waiver.reason };
    else if (kind === 'judge' && earlier && sameWork(record.work, found)) evidence[position] = earlier;
    else if (kind === 'approve' && params.vouched && !failed)
      evidence[position] = { result: 'approved', at: event.at, by: event.by };
  });

  const checks = { ...context.checks, ...(event.type === 'step.accepted' && event.checks) };
  for (const [position, { argv, ending }] of Object.entries(event.commands ?? {})) {
    const gate = gates[Number(position)];
    if (gate?.kind === 'command' && gate.check && ending !== 'not_started') checks[gate.check] ??= argv;
  }
  const hand_ins = (context.hand_ins ?? 0) + 1;
  const steps = { ...context.steps };
  for (const id in steps) {
    const other = recordOf(context, id);
    if (id !== step && other.baseline && !other.settled && !other.alongside)
      steps[id] = { ...other, alongside: hand_ins };
  }
  const next = withRecord(
    { ...context, checks, artifacts: { ...context.artifacts, ...event.artifacts }, hand_ins, steps },
    step,
    {
      begun: true,
      hand_in: hand_ins,
      baseline: record.baseline ?? found.tree,
      work: workOf(event, event.tree),
      commit: event.commit,
      evidence,
      excused: undefined,
      doubt: undefined,
      failure: undefined,
      unrouted: undefined,
      stop: undefined,
    },
  );
  return failed ? charge(next, event, params, failed) : next;
}

function withEvidence(context: Context, step: string, gate: number, evidence: Evidence): Context {
  return withRecord(context, step, {
    evidence: { ...recordOf(context, step).evidence, [gate]: evidence },
    doubt: undefined,
  });
}

export function judge({ context, event }: Moment<EventOf<'step.judged'>>, params: Of & Limits): Context {
  const { step } = params;
  const { gate, verdict, findings, signature, at, by } = event;
  if (event.confidence === 'low') return withRecord(context, step, { doubt: { gate, verdict, findings } });
  if (verdict === 'pass')
    return withEvidence(context, step, gate, { result: 'passed', at, by, tree: event.tree?.hash });
  return charge(context, event, params, {
    failure: { step, kind: 'judge', gate, message: 'The judge did not pass the work.', findings },
    signature,
  });
}

export function approve(
  { context, event: { gate, at, by, reason, tree } }: Moment<EventOf<'step.approved'>>,
  { step, gates }: StepGates,
): Context {
  // An approval of a doubtful verdict answers the step's own question too.
  const answered = [...gates.keys()].slice(gate);
  return answered.reduce(
    (next, position) => withEvidence(next, step, position, { result: 'approved', at, by, reason, tree: tree?.hash }),
    context,
  );
}

export function act(
  { context, event }: Moment<EventOf<'step.acted'>>,
  { step, archives }: Of & { archives: boolean },
): Context {
  // What Owl itself publishes is no change to the code, so evidence for the tree before it holds for the tree after.
  const carry = (evidence: Evidence) =>
    event.tree_before && evidence.tree === event.tree_before.hash ? { ...evidence, tree: event.tree?.hash } : evidence;
  const steps = Object.entries(context.steps).map(([id, record]) => {
    const evidence =
      record.evidence &&
      Object.fromEntries(Object.entries(record.evidence).map(([gate, entry]) => [gate, carry(entry)]));
    return [id, { ...record, evidence }] as const;
  });
  const next = {
    ...context,
    steps: Object.fromEntries(steps),
    documents: event.documents ?? context.documents,
    archived_at: archives && !context.is_child ? (context.archived_at ?? event.at) : context.archived_at,
  };
  return withRecord(next, step, { note: event.skipped, branch: event.branch });
}

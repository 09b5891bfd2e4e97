import { describeGate, type Gate } from '../workflow/gate.js';
import type { Step, Workflow } from '../workflow/workflow.js';
import { type EventOf, recordOf, type Snapshot, type StepRecord, type StepStatus } from './state.js';

/** New step ids by their old ones. A step that is not named keeps its id. */
export type StepMap = Record<string, string>;

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** What a gate demands. Its timeout, and the steps that it repeats, are no part of that. */
const demand = (gate: Gate) => JSON.stringify(gate.kind === 'command' ? [gate.check, gate.run, gate.expect] : gate);

function heirOf(to: Workflow, map: StepMap, id: string): Step | undefined {
  return to.steps.get(map[id] ?? (Object.values(map).includes(id) ? '' : id));
}

const gainedBy = (step: Step, old: Step) =>
  step.gates.filter((gate) => !old.gates.some((had) => demand(had) === demand(gate)));

/** An action has been carried out, and later steps have made a red step's test pass, so neither can be handed in twice. */
const canRepeat = ({ action, gates }: Step) =>
  !action && !gates.some((gate) => gate.kind === 'command' && gate.expect === 'fail');

function carryStep(
  old: Step,
  step: Step,
  status: StepStatus,
  record: StepRecord,
  rename: (id: string) => string | undefined,
): [StepStatus, StepRecord] {
  const moved = (gate: number | undefined) => {
    const position = step.gates.findIndex(
      (candidate) => demand(candidate) === (old.gates[gate ?? -1] && demand(old.gates[gate ?? -1] as Gate)),
    );
    return position < 0 ? undefined : position;
  };
  const failure = (entry: StepRecord['failure']) =>
    entry && rename(entry.step)
      ? { ...entry, step: rename(entry.step) ?? '', gate: entry.step === old.id ? moved(entry.gate) : undefined }
      : undefined;
  const evidence = Object.entries(record.evidence ?? {}).flatMap(([gate, entry]) =>
    moved(Number(gate)) === undefined ? [] : [[String(moved(Number(gate))), entry] as const],
  );
  const carried: StepRecord = {
    ...record,
    variant: step.variants.includes(record.variant ?? '') ? record.variant : undefined,
    failure: failure(record.failure),
    repair: failure(record.repair),
  };
  const isSame =
    same(old.gates.map(demand), step.gates.map(demand)) &&
    same([old.creates, old.action, old.scope], [step.creates, step.action, step.scope]);
  const unproven = { evidence: undefined, waivers: undefined, doubt: undefined };
  if (status === 'done' && canRepeat(step) && gainedBy(step, old).length > 0) {
    const repair = {
      step: step.id,
      kind: 'reopened',
      message: 'It gained a gate after it was done. Hand it in again.',
    } as const;
    return ['running', { ...carried, ...unproven, settled: undefined, running: true, repair }];
  }
  if (status === 'done') return [status, { ...carried, evidence: Object.fromEntries(evidence) }];
  if (status === 'skipped' && !(record.skip?.automatic ? step.when : step.optional))
    return ['pending', { variant: carried.variant }];
  if (isSame) return [status, carried];
  // Work that was handed in has not been through the new gates, so it is handed in again.
  const isHandedIn = status === 'judging' || status === 'awaiting_approval' || status === 'acting';
  return isHandedIn ? ['running', { ...carried, ...unproven, running: true }] : [status, { ...carried, ...unproven }];
}

/** A task's state in the terms of another workflow. That workflow's machine then takes the event, and settles what is ready. */
export function carryOver(
  from: Workflow,
  to: Workflow,
  snapshot: Snapshot,
  event: Pick<EventOf<'task.migrated'>, 'map' | 'inputs' | 'artifacts' | 'documents'>,
): Snapshot {
  const { value, context } = snapshot;
  const { map = {} } = event;
  const steps = new Map<string, [StepStatus, StepRecord]>([...to.steps.keys()].map((id) => [id, ['pending', {}]]));
  for (const old of from.steps.values()) {
    const step = heirOf(to, map, old.id);
    if (step)
      steps.set(
        step.id,
        carryStep(
          old,
          step,
          value.steps[old.id] ?? 'pending',
          recordOf(context, old.id),
          (id) => heirOf(to, map, id)?.id,
        ),
      );
  }
  const artifacts = Object.entries({ ...context.artifacts, ...event.artifacts }).filter(([key]) =>
    to.artifacts.has(key),
  );
  return {
    ...snapshot,
    value: { task: value.task, steps: Object.fromEntries([...steps].map(([id, [status]]) => [id, status])) },
    context: {
      ...context,
      inputs: event.inputs ?? {},
      documents: event.documents,
      artifacts: Object.fromEntries(artifacts),
      steps: Object.fromEntries([...steps].map(([id, [, record]]) => [id, record])),
    },
  };
}

export interface Loss {
  kind: 'work' | 'gate';
  step?: string;
  message: string;
}

function* loosenings(
  old: Step,
  step: Step,
  to: Workflow,
  map: StepMap,
  isOpenGate: (id: string) => boolean,
): Generator<string> {
  const isGuarded = old.gates.length > 0 || old.scope !== undefined;
  if (isGuarded && step.optional && !old.optional) yield 'becomes optional';
  if (isGuarded && step.when && !same(step.when, old.when)) yield 'gets a condition that may skip it';
  if (old.scope?.writes && !step.scope?.writes?.every((glob) => old.scope?.writes?.includes(glob)))
    yield 'may write more';
  if (old.scope?.protect.some((glob) => !step.scope?.protect.includes(glob))) yield 'protects less';
  if (step.max_attempts > old.max_attempts || step.no_progress > old.no_progress) yield 'gets more attempts';
  if (old.requires_children && !step.requires_children) yield 'no longer waits for the children';
  const passed = old.ancestors.filter(
    (id) => isOpenGate(id) && heirOf(to, map, id) && !step.ancestors.includes(heirOf(to, map, id)?.id ?? ''),
  );
  if (step.action && passed.length) yield `no longer waits for ${passed.join(', ')}`;
}

/** What a migration would take away: finished work, and all that holds the task to evidence. */
export function* lossesOf(from: Workflow, to: Workflow, { value, context }: Snapshot, map: StepMap): Generator<Loss> {
  const isOpenGate = (id: string) => !recordOf(context, id).settled && (from.steps.get(id)?.gates.length ?? 0) > 0;
  for (const old of from.steps.values()) {
    const step = heirOf(to, map, old.id);
    const status = value.steps[old.id] ?? 'pending';
    const lose = (kind: Loss['kind'], what: string): Loss => ({
      kind,
      step: old.id,
      message: `Step ${old.id} ${what}.`,
    });
    if (!step && !['pending', 'ready', 'skipped'].includes(status))
      yield lose('work', `is ${status.replace('_', ' ')}, and the edited workflow lacks it`);
    const kept = new Set(step?.gates.map(demand));
    for (const gate of old.gates) {
      if (!kept.has(demand(gate)) && !(gate.kind === 'command' && gate.repeats))
        yield lose('gate', `loses its gate "${describeGate(gate)}"`);
    }
    for (const what of step ? loosenings(old, step, to, map, isOpenGate) : []) yield lose('gate', what);
  }
  for (const [key, { hash }] of Object.entries(context.artifacts)) {
    const [before, after] = [from.artifacts.get(key), to.artifacts.get(key)];
    if (hash && !same([before?.role, before?.path], [after?.role, after?.path])) {
      yield {
        kind: 'work',
        message: `The artifact ${key} was handed in, and the edited workflow ${after ? 'keeps it elsewhere' : 'lacks it'}.`,
      };
    }
  }
  const limit = ({ definition }: Workflow, name: 'attempts' | 'minutes') => definition.budget?.[name] ?? Infinity;
  if (limit(to, 'attempts') > limit(from, 'attempts') || limit(to, 'minutes') > limit(from, 'minutes'))
    yield { kind: 'gate', message: 'The budget grows.' };
}

/** The gates gained by finished steps that cannot be handed in again. These have no evidence unless the step is reopened. */
export function ungatedIn(
  from: Workflow,
  to: Workflow,
  { value }: Snapshot,
  map: StepMap,
): { step: string; gate: string }[] {
  return [...from.steps.values()].flatMap((old) => {
    const step = value.steps[old.id] === 'done' ? heirOf(to, map, old.id) : undefined;
    if (!step || canRepeat(step)) return [];
    return gainedBy(step, old).map((gate) => ({ step: step.id, gate: describeGate(gate) }));
  });
}

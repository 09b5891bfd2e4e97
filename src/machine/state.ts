import type { TaskEvent } from '../generated/event.js';
import type { Context as StoredContext, Snapshot, StepRecord, TaskStatus, Tree, Work } from '../generated/task.js';

export type { TaskEvent };
export type { Snapshot, StepRecord, StepStatus, TaskStatus, Tree, Work } from '../generated/task.js';

/** `deciding` lasts only while a step is in that passing state, so it is never stored. */
export type Context = StoredContext & { deciding?: true };

export type EventOf<T extends TaskEvent['type']> = Extract<TaskEvent, { type: T }>;
export type StepEvent = Extract<TaskEvent, { step: string }>;
export type Submission = EventOf<'step.submitted' | 'step.accepted'>;

/** The facts that several events carry, so that one guard can serve them all. */
export type Facts = Partial<Omit<EventOf<'step.submitted'>, 'type'>> & { type: string; strayed?: string[] };

/** The parameters of a guard or action that needs to know only its step. */
export interface Of {
  step: string;
}

export interface Moment<E = TaskEvent> {
  context: Context;
  event: E;
}

export function recordOf(context: Context, step: string): StepRecord {
  return context.steps[step] ?? {};
}

/** Whether a change would leave a record as it is. */
export function isUnchanged(record: StepRecord, change: StepRecord): boolean {
  for (const key in change) if (record[key as keyof StepRecord] !== change[key as keyof StepRecord]) return false;
  return true;
}

/** Copying the records takes time for each step, so it is spared where nothing changes. */
export function withRecord(context: Context, step: string, change: StepRecord): Context {
  const record = recordOf(context, step);
  if (isUnchanged(record, change)) return context;
  return { ...context, steps: { ...context.steps, [step]: { ...record, ...change } } };
}

export function allSettled(context: Context): boolean {
  return Object.values(context.steps).every((record) => record.settled);
}

/** Finished and archived: the one state that nothing leads out of. */
export function isClosed(context: Context): boolean {
  return context.archived_at !== undefined && (context.abandoned !== undefined || allSettled(context));
}

export function awaitsPromotion({ value, context }: Snapshot): boolean {
  return value.task === 'done' && context.is_slice === true && context.promoted === undefined;
}

/** A task's status for those that wait for it. A slice's work is of no use to them until it is merged. */
export function outwardStatus(snapshot: Snapshot): TaskStatus {
  return awaitsPromotion(snapshot) ? 'open' : snapshot.value.task;
}

export function openChildren(context: Context): string[] {
  return Object.entries(context.children ?? {}).flatMap(([id, status]) => (status === 'open' ? [id] : []));
}

export function childrenFinished(context: Context): boolean {
  return openChildren(context).length === 0 && Object.values(context.children ?? {}).includes('done');
}

export function workOf(event: Facts, tree: Tree | undefined): Work {
  const artifacts = Object.entries(event.artifacts ?? {}).map(([key, { hash }]) => [key, hash] as const);
  return { tree, artifacts: Object.fromEntries(artifacts) };
}

/** The work as the event found it, before a check or an action of its own changed any file. */
export function workFound(event: Facts): Work {
  return workOf(event, event.tree_before ?? event.tree);
}

export function editedArtifacts(earlier: Work | undefined, now: Work): string[] {
  return Object.keys(now.artifacts).filter((key) => earlier?.artifacts[key] !== now.artifacts[key]);
}

export function sameWork(earlier: Work | undefined, now: Work, codeCounts = true): boolean {
  return (
    earlier !== undefined &&
    editedArtifacts(earlier, now).length === 0 &&
    (!codeCounts || earlier.tree?.hash === now.tree?.hash)
  );
}

import { OwlError } from '../errors.js';
import type { Workflow } from '../workflow/workflow.js';
import { TaskActor } from './actor.js';
import { carryOver } from './migration.js';
import { alreadyHolds } from './repeat.js';
import type { EventOf, Snapshot, TaskEvent } from './state.js';

export interface Replayed<E> {
  event: E;
  /** Why the event had no effect: it is marked void, or a merge put it where it no longer applies. */
  ignored?: string;
  workflow: Workflow;
  snapshot: Snapshot;
}

/**
 * The ids of the events that the last repair found not to apply. Earlier repairs do not count: two clones that mend the
 * same merge each void the other's copy of an event, and together they would void both.
 */
export function voidIds(events: readonly TaskEvent[]): Set<string> {
  return new Set(events.findLast((event) => event.type === 'task.repaired')?.void);
}

/** Each workflow that a log has run on, the first one first. */
export function workflowsIn(events: readonly TaskEvent[]): EventOf<'task.created'>['workflow'][] {
  return events.flatMap((event) =>
    event.type === 'task.created' || event.type === 'task.migrated' ? [event.workflow] : [],
  );
}

/** Takes a new machine through a log, and across its migrations. It reads no file and no child. */
export function* replay<E extends TaskEvent & { id: string }>(
  workflows: ReadonlyMap<string, Workflow>,
  events: readonly E[],
): Generator<Replayed<E>> {
  const pinned = (hash: string) => {
    const found = workflows.get(hash);
    if (!found) throw new OwlError('task_damaged', `The log needs the workflow ${hash}, which is missing.`);
    return found;
  };
  const [first] = workflowsIn(events);
  if (!first) return;
  let workflow = pinned(first.hash);
  let actor = TaskActor.restore({ workflow });
  const voided = voidIds(events);
  const take = (event: TaskEvent): string | undefined => {
    const next = event.type === 'task.migrated' ? pinned(event.workflow.hash) : undefined;
    if (next === workflow || alreadyHolds(workflow, actor.snapshot, event)) return 'It had taken effect already.';
    if (next && event.type === 'task.migrated' && !actor.objection(event)) {
      actor = TaskActor.restore({ workflow: next, snapshot: carryOver(workflow, next, actor.snapshot, event) });
      workflow = next;
    }
    return actor.send(event)?.message;
  };
  for (const event of events) {
    const ignored = voided.has(event.id) ? 'It is void.' : take(event);
    yield { event, ignored, workflow, snapshot: actor.snapshot };
  }
}

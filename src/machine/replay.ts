import type { Workflow } from '../workflow/workflow.js';
import { TaskActor } from './actor.js';
import { alreadyHolds } from './repeat.js';
import type { Snapshot, TaskEvent } from './state.js';

export interface Replayed<E> {
  event: E;
  /** Why the event had no effect: it is marked void, or a merge put it where it no longer applies. */
  ignored?: string;
  snapshot: Snapshot;
}

/**
 * The ids of the events that the last repair found not to apply. Earlier repairs do not count: two clones that mend the
 * same merge each void the other's copy of an event, and together they would void both.
 */
export function voidIds(events: readonly TaskEvent[]): Set<string> {
  return new Set(events.findLast((event) => event.type === 'task.repaired')?.void);
}

/** Takes a new machine through a log. It reads no file and no child. */
export function* replay<E extends TaskEvent & { id: string }>(
  workflow: Workflow,
  events: readonly E[],
): Generator<Replayed<E>> {
  const actor = TaskActor.restore({ workflow });
  const voided = voidIds(events);
  for (const event of events) {
    const isRepeat = alreadyHolds(workflow, actor.snapshot, event);
    const ignored = voided.has(event.id)
      ? 'It is void.'
      : isRepeat
        ? 'It had taken effect already.'
        : actor.send(event)?.message;
    yield { event, ignored, snapshot: actor.snapshot };
  }
}

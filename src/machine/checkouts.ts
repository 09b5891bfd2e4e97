// The rules for a task that several checkouts work on.
import type { Arrival, Lack } from '../generated/event.js';
import type { Step } from '../workflow/workflow.js';
import type { Snapshot, TaskEvent, Tree } from './state.js';

/** What a command has found out about the task's code. */
export interface Abroad {
  arrival?: Arrival;
  lacking?: Lack;
}

/** Work brings a task to this checkout. An answer leaves it where it is. */
const carried: Partial<Record<TaskEvent['type'], (keyof Abroad)[]>> = {
  'step.submitted': ['arrival', 'lacking'],
  'step.accepted': ['arrival', 'lacking'],
  'step.waived': ['arrival', 'lacking'],
  'step.failed': ['arrival', 'lacking'],
  'step.acted': ['arrival'],
  'step.judged': ['lacking'],
  'step.approved': ['lacking'],
};

/** Those of the findings that an event carries. */
export function carriedBy(
  { type, tree, without_code }: { type: TaskEvent['type']; tree?: Tree; without_code?: boolean },
  abroad: Abroad,
): Abroad {
  if (type !== 'step.started')
    return Object.fromEntries((carried[type] ?? []).flatMap((key) => (abroad[key] ? [[key, abroad[key]]] : [])));
  const { arrival, lacking } = abroad;
  return {
    ...(arrival && tree && { arrival: { ...arrival, baseline: tree } }),
    ...(lacking && !without_code && { lacking }),
  };
}

interface Whereabouts {
  snapshot: Snapshot;
  isElsewhere: boolean;
  tree?: Tree;
  abroad: Abroad;
}

/** A step that was started in another checkout is started again in this one. */
export function awaitsStart({ snapshot, isElsewhere }: Whereabouts, step: Step): boolean {
  const status = snapshot.value.steps[step.id];
  return status === 'ready' || (status === 'running' && isElsewhere);
}

/** An answer from afar leaves publishing and committing to the checkout that has the work. */
export function actsHere({ isElsewhere, tree, abroad }: Whereabouts, step: Step): boolean {
  return !isElsewhere || !tree || abroad.arrival !== undefined || step.action === 'archive';
}

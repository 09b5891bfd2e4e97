import type { Step, Workflow } from '../workflow/workflow.js';
import { stepCards } from './card.js';
import { childrenFinished, openChildren, recordOf, type Snapshot } from './state.js';

export interface Difference {
  path: string;
  from: unknown;
  to: unknown;
}

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The values that differ between two JSON documents. What is absent shows as null. */
export function* differences(before: unknown, after: unknown, path = ''): Generator<Difference> {
  if (before === after) return;
  if (isMap(before) && isMap(after)) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)]))
      yield* differences(before[key], after[key], path ? `${path}.${key}` : key);
  } else if (JSON.stringify(before) !== JSON.stringify(after)) {
    yield { path, from: before ?? null, to: after ?? null };
  }
}

/** Why a step is in the state that it is in, as far as the machine knows. */
export function reasonsFor(task: string, workflow: Workflow, snapshot: Snapshot, step: Step): string[] {
  const { value, context } = snapshot;
  const { skip, settled } = recordOf(context, step.id);
  if (settled === 'done') return ['It is done.'];
  if (skip)
    return [
      `It was skipped: ${skip.reason}`,
      ...(skip.automatic ? [`The condition is ${JSON.stringify(step.when)}.`] : []),
    ];
  const waiting = step.ancestors.filter((id) => !recordOf(context, id).settled).reverse();
  const children = openChildren(context);
  const own = stepCards(task, workflow, snapshot, { drifted: [], waiting_on: [] }).find(
    ({ step_id }) => step_id === step.id,
  );
  return [
    ...(context.abandoned ? ['The task was abandoned.'] : []),
    ...waiting.map((id) => `It waits for ${id}, which is ${value.steps[id]?.replace('_', ' ') ?? ''}.`),
    ...(step.requires_children && !childrenFinished(context)
      ? [children.length ? `It waits for the children ${children.join(', ')}.` : 'It waits until a child is done.']
      : []),
    ...(own ? [own.why] : []),
  ];
}

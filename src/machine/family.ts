import type { Workflow } from '../workflow/workflow.js';
import type { Refusal } from './rules.js';
import { type EventOf, isClosed, outwardStatus, recordOf, type Snapshot } from './state.js';

/** Children can start once the first step that waits for them has all else that it requires. */
export function admitsChildren(workflow: Workflow, { context }: Snapshot): boolean {
  const held = [...workflow.steps.values()].filter((step) => step.requires_children);
  const reached = held.some(({ ancestors }) => ancestors.every((id) => recordOf(context, id).settled));
  return !context.abandoned && (held.length === 0 || reached);
}

/** Why a task cannot be given a child on this workflow, if it cannot. */
export function refusesChild(workflow: Workflow, { context }: Snapshot, child: string): Refusal | undefined {
  const allowed = workflow.definition.allowed_children;
  if (workflow.kind !== 'composite_task')
    return { code: 'parent_not_composite', message: `The parent's workflow, ${workflow.id}, is not composite.` };
  if (isClosed(context)) return { code: 'task_closed', message: 'The parent is finished and archived.' };
  if (context.abandoned) return { code: 'task_abandoned', message: 'The parent was abandoned.' };
  if (!allowed || allowed.includes(child)) return undefined;
  const message = `${workflow.id} allows children on ${allowed.join(', ') || 'no workflow'}, and not on ${child}.`;
  return { code: 'child_workflow_not_allowed', message, details: { allowed_children: allowed } };
}

export type News = Pick<EventOf<'children.changed'>, 'children' | 'reopenings'>;

/**
 * What a parent's children have done since its last logged event, since restoring a child tells its parent nothing.
 * A child that cannot be read keeps its last logged status, or else counts as open.
 */
export function newsOf({ context }: Snapshot, children: Map<string, Snapshot>, unreadable: string[]): News | undefined {
  const { children: logged = {}, child_reopenings = {} } = context;
  const news: News = { children: {} };
  for (const id of Object.keys(logged)) if (!children.has(id) && !unreadable.includes(id)) news.children[id] = null;
  for (const id of unreadable) if (!logged[id]) news.children[id] = 'open';
  for (const [id, child] of children) {
    const { reopenings } = child.context;
    const status = outwardStatus(child);
    const reopened = reopenings !== undefined && reopenings !== child_reopenings[id];
    if (reopened) (news.reopenings ??= {})[id] = reopenings;
    if (reopened || status !== logged[id]) news.children[id] = status;
  }
  return Object.keys(news.children).length > 0 ? news : undefined;
}

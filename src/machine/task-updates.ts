// How events about the whole task change its context.
import type { Arrival } from '../generated/event.js';
import { type Reset, reset } from './repair-updates.js';
import { type Context, type EventOf, type Facts, type Moment, recordOf, type Tree } from './state.js';

/** Trees from another checkout say nothing about this one. A task that has changed no code simply begins here. */
function arrive(context: Context, { baseline, found }: Arrival): Context {
  const steps = Object.entries(context.steps).map(
    ([id, record]) => [id, record.baseline ? { ...record, baseline } : record] as const,
  );
  const base = context.spans ? context.base : baseline;
  return { ...context, base, tree: baseline, inherited: found, steps: Object.fromEntries(steps) };
}

/** Runs first on every event: the clock, and which changes to the tree were this task's. */
export function observe({ context: before, event }: Moment<Facts>, { coders }: { coders: string[] }): Context {
  const context = event.arrival ? arrive(before, event.arrival) : before;
  const { spent } = context;
  const running = !context.abandoned && Object.values(context.steps).some((record) => record.running);
  const elapsed = running
    ? Math.max(0, Date.parse(event.at ?? '') - Date.parse(spent.since ?? ''))
    : Object.values(event.commands ?? {}).reduce((sum, { ms }) => sum + ms, 0);
  const step = event.step ?? '';
  const handsIn = (event.type === 'step.submitted' || event.type === 'step.failed') && coders.includes(step);
  const from = handsIn
    ? recordOf(context, step).baseline
    : running && coders.some((id) => recordOf(context, id).running)
      ? context.tree
      : undefined;
  return {
    ...context,
    spent: { attempts: spent.attempts, ms: spent.ms + (elapsed || 0), since: event.at },
    tree: event.tree ?? context.tree,
    spans: withSpan(context.spans, from, event.tree),
  };
}

export function withSpan(spans: Context['spans'], from: Tree | undefined, to: Tree | undefined): Context['spans'] {
  if (!from || !to || from.hash === to.hash) return spans;
  const last = spans?.at(-1);
  const continues = last && (last.to.hash === from.hash || last.from.hash === from.hash);
  return continues ? [...(spans ?? []).slice(0, -1), { from: last.from, to }] : [...(spans ?? []), { from, to }];
}

export function create({ context, event }: Moment<EventOf<'task.created'>>): Context {
  const steps = Object.entries(context.steps).map(
    ([id, record]) => [id, { ...record, variant: event.variants?.[id] }] as const,
  );
  return {
    ...context,
    created: true,
    is_child: event.parent_id === undefined ? undefined : true,
    is_slice: event.slice && true,
    inputs: event.inputs ?? {},
    documents: event.documents,
    base: event.tree,
    steps: Object.fromEntries(steps),
  };
}

export function abandon({ context, event: { at, reason } }: Moment<EventOf<'task.abandoned'>>): Context {
  return { ...context, abandoned: { at, reason } };
}

export function revive({ context }: Moment): Context {
  return { ...context, abandoned: undefined, promoted: undefined, reopenings: (context.reopenings ?? 0) + 1 };
}

export function promote({ context, event }: Moment<EventOf<'task.promoted'>>): Context {
  return { ...context, promoted: event.commit };
}

export function archive({ context, event }: Moment): Context {
  return { ...context, archived_at: event.at };
}

export function unarchive({ context }: Moment): Context {
  return { ...context, archived_at: undefined };
}

/** A child that is new, or was reopened even if it has finished since, outdates the steps that waited for children. */
export function noteChildren(
  { context, event }: Moment<EventOf<'children.changed'>>,
  { held }: { held: Reset },
): Context {
  const changes = Object.entries(event.children);
  const outdated = changes.some(
    ([id, status]) => status !== null && (status === 'open' || !context.children?.[id] || event.reopenings?.[id]),
  );
  const children = Object.entries({ ...context.children, ...event.children }).flatMap(([id, status]) =>
    status ? [[id, status] as const] : [],
  );
  const next = {
    ...context,
    children: Object.fromEntries(children),
    child_reopenings: { ...context.child_reopenings, ...event.reopenings },
  };
  return outdated ? reset(next, held) : next;
}

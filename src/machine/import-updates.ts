// How steps that were finished before their task was imported enter the context.
import { type Context, type EventOf, type Moment, withRecord, workOf } from './state.js';

/** Its gates get no evidence, so a commit runs the checks among them. */
export function importDone(
  { context, event }: Moment<EventOf<'step.imported'>>,
  { step, archives, gated }: { step: string; archives: boolean; gated: boolean },
): Context {
  const next = {
    ...context,
    artifacts: { ...context.artifacts, ...event.artifacts },
    archived_at: archives && !context.is_child ? event.at : context.archived_at,
  };
  const note = gated ? 'Imported: its gates were not run here.' : 'Imported.';
  return withRecord(next, step, { work: workOf(event, undefined), skip: undefined, note });
}

export function importSkip(
  { context, event }: Moment<EventOf<'step.imported_skip'>>,
  { step }: { step: string },
): Context {
  return withRecord(context, step, { skip: { reason: event.reason } });
}

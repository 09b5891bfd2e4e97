import { OwlError } from '../../errors.js';
import { validate } from '../../generated/event-validator.js';
import type { TaskCreated } from '../../generated/event.js';
import type { TaskRecord } from '../../generated/task.js';
import { hashText } from '../../hash.js';
import { parseJson } from '../../json.js';
import { replay, voidIds, workflowsIn } from '../../machine/replay.js';
import type { Snapshot } from '../../machine/state.js';
import { Registry } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { changeOf, type Header, headerAfter, type LoggedEvent, pinHash } from '../../store/record.js';
import type { Transaction } from '../../store/store.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import type { Session } from '../session.js';
import { remediesIn } from './remedies.js';

/** A line that is not an event is kept inside one that no machine takes. */
function eventOf(session: Session, line: string): LoggedEvent {
  const parsed = (parseJson(line) ?? {}) as LoggedEvent;
  const { id, state, ...event } = parsed;
  return typeof id === 'string' && validate(event)
    ? parsed
    : { id: hashText(line), type: 'log.unreadable', ...session.stamp(), text: line };
}

/** The pinned workflow, which is pinned again if it is gone and the live one is still the same. */
async function recoverWorkflow(
  session: Session,
  transaction: Transaction,
  id: string,
  { workflow }: Pick<TaskCreated, 'workflow'>,
): Promise<Workflow> {
  const stored = await session.store.pinned(workflow.hash);
  if (stored) return buildWorkflow(stored.definition);
  try {
    const { pin } = loadWorkflow(session.project, new Registry(session.project, 'workflows').read(workflow.id));
    if (pinHash(pin) === workflow.hash) {
      transaction.pin(workflow.hash, pin);
      return buildWorkflow(pin.definition);
    }
  } catch (error) {
    if (!(error instanceof OwlError)) throw error;
  }
  const { pin, pinSource } = remediesIn(session.project);
  const file = pin(workflow.hash);
  throw new OwlError(
    'task_damaged',
    `${id} cannot be replayed: ${file} is missing, and the workflow has changed since.`,
    { fix: `Restore ${file} from ${pinSource}.` },
  );
}

/** Puts back the pin of a task whose own files are sound. */
export async function repairPin(session: Session, record: TaskRecord): Promise<void> {
  await session.store.transact((transaction) => recoverWorkflow(session, transaction, record.id, record));
}

/** Rebuilds a task's record by replaying its log. No event is dropped. */
export function repairTask(session: Session, id: string) {
  const { store } = session;
  const { log, source } = remediesIn(session.project);
  return store.transact(async (transaction) => {
    const events = [
      ...new Map(
        (await store.salvage(id)).map((line) => eventOf(session, line)).map((event) => [event.id, event]),
      ).values(),
    ];
    const created = events.find((event) => event.type === 'task.created');
    if (!created)
      throw new OwlError('task_damaged', `${id} cannot be replayed: its log lacks the event that created it.`, {
        fix: `Restore its ${log} from ${source}.`,
      });
    const workflows = new Map<string, Workflow>();
    for (const workflow of workflowsIn(events))
      if (!workflows.has(workflow.hash))
        workflows.set(workflow.hash, await recoverWorkflow(session, transaction, id, { workflow }));

    const known = voidIds(events);
    const voided: LoggedEvent[] = [];
    const repaired = { id: '', type: 'task.repaired' as const, ...session.stamp(), void: [] as string[] };
    let header: Header | undefined;
    let last: Snapshot | undefined;
    for (const { event, ignored, snapshot } of replay(workflows, [...events, repaired])) {
      if (!ignored) header = headerAfter(id, header, event);
      else voided.push(event);
      last = snapshot;
    }
    const { id: placeholder, ...event } = { ...repaired, void: voided.map((dropped) => dropped.id) };
    const change = changeOf(id, { header, seq: events.length }, [event], last as Snapshot);
    transaction.rebuild({ record: change.record, events: [...events, ...change.events] });
    return {
      events: events.length,
      voided: voided
        .filter((dropped) => !known.has(dropped.id))
        .map((dropped) => ({ id: dropped.id, type: dropped.type, step: 'step' in dropped ? dropped.step : undefined })),
    };
  });
}

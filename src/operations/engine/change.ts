import { outwardStatus } from '../../machine/state.js';
import { changeOf } from '../../store/record.js';
import type { TaskChange, Transaction } from '../../store/store.js';
import type { Session } from '../session.js';
import { checkClaim, upkeepClaim } from './claims.js';
import { resolveId } from './current.js';
import { pinnedOf, restore } from './load.js';
import type { Request, Task } from './task.js';
import { workingTreeOf } from './workspace.js';
import { needsTree } from '../../workflow/workflow.js';

interface Purpose {
  /** The step that the command hands in or answers for. */
  step?: string;
  meanwhile?: (task: Task) => Promise<unknown>;
}

/** Loads a task for a command that may change it, and looks at the working tree if its workflow cares. */
export async function openTask(
  session: Session,
  given: string | undefined,
  { step, meanwhile }: Purpose = {},
): Promise<Task> {
  const stored = await session.store.load(await resolveId(session, given));
  const { workflow } = await pinnedOf(session, stored.record);
  const named = workflow.steps.get(step ?? '');
  const looking = (named ? needsTree(workflow, named) : workflow.watchesCode)
    ? (await workingTreeOf(session, stored.record))?.snapshot()
    : undefined;
  // A parent's news of its children carries the tree, so it cannot be restored sooner.
  if (workflow.kind === 'composite_task') return restore(session, stored, { tree: await looking });
  const task = await restore(session, stored);
  // Git has been started by the time that this runs, and works beside it.
  [task.tree] = await Promise.all([looking, new Promise(setImmediate).then(() => meanwhile?.(task))]);
  return task;
}

/** What a task and its descendants took that is worth logging. News of children waits for an event of the task's own. */
export function changesOf(task: Task): TaskChange[] {
  const hasOwnEvent = ({ actor }: Task) => actor.taken.some(({ type }) => type !== 'children.changed');
  return (hasOwnEvent(task) ? [task, ...task.descendants()] : [])
    .filter(hasOwnEvent)
    .map(({ id, record, actor, snapshot }) => {
      const { last_event, snapshot: earlier, ...header } = record;
      return changeOf(id, { header, seq: last_event.seq }, actor.taken, snapshot);
    });
}

export interface Changed {
  task: Task;
  changed: boolean;
}

/** Loads the task afresh under the lock, lets `decide` send it events, and saves what its family took, or the changes that `decide` returns. */
export async function changeTask(
  opened: Task,
  decide: (task: Task, transaction: Transaction) => unknown,
): Promise<Changed> {
  const { session, id, tree } = opened;
  const { store } = session;
  const changes = await store.transact(async (transaction) => {
    const task = await restore(session, await store.load(id), { tree });
    const prepared = await decide(task, transaction);
    const made = Array.isArray(prepared) ? (prepared as TaskChange[]) : changesOf(task);
    for (const change of made) {
      await checkClaim(session, change.record.id);
      transaction.save(change);
    }
    return made;
  });
  for (const { record } of changes) await upkeepClaim(session, record.id, outwardStatus(record.snapshot) !== 'open');
  return { task: await restore(session, await store.load(id), { tree }), changed: changes.length > 0 };
}

export function sendTo(task: Task, request: Request): Promise<Changed> {
  return changeTask(task, (fresh) => fresh.send(request));
}

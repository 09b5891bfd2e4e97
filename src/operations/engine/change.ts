import { OwlError } from '../../errors.js';
import type { TaskRecord } from '../../generated/task.js';
import { outwardStatus, type TaskEvent, type Tree } from '../../machine/state.js';
import { changeOf } from '../../store/record.js';
import type { TaskChange, Transaction } from '../../store/store.js';
import { needsTree } from '../../workflow/workflow.js';
import type { Session } from '../session.js';
import { checkClaim, upkeepClaim } from './claims.js';
import { resolveId } from './current.js';
import { pinnedOf, restore } from './load.js';
import { isElsewhere, type Request, type Task } from './task.js';
import { ensureWorkdir, whileLooking, workingTreeOf } from './workspace.js';

const isFinished = ({ snapshot }: TaskRecord) => outwardStatus(snapshot) !== 'open';

interface Purpose {
  /** The step that the command hands in or answers for. */
  step?: string;
  /** The command does no work on the code, so a task that is at home elsewhere stays there, with the tree that it had. */
  fromAfar?: boolean;
  meanwhile?: (task: Task) => Promise<unknown>;
}

async function surveyed(task: Task, mayArrive: boolean): Promise<Task> {
  if (!task.stored.home) return task;
  const { arrivalOf, lackOf } = await import('./whereabouts.js');
  task.abroad = { arrival: mayArrive ? await arrivalOf(task) : undefined, lacking: await lackOf(task) };
  return task;
}

/** Loads a task for a command that may change it, and looks at the working tree if its workflow cares. */
export async function openTask(
  session: Session,
  given: string | undefined,
  { step, fromAfar, meanwhile }: Purpose = {},
): Promise<Task> {
  const stored = await session.store.load(await resolveId(session, given));
  const { workflow } = await pinnedOf(session, stored.record);
  if (fromAfar && isElsewhere(stored))
    return surveyed(await restore(session, stored, stored.record.snapshot.context.tree), false);
  await ensureWorkdir(session, stored.record);
  const named = workflow.steps.get(step ?? '');
  const looking = (named ? needsTree(workflow, named) : workflow.watchesCode)
    ? (await workingTreeOf(session, stored.record))?.snapshot()
    : undefined;
  // A parent's news of its children carries the tree, so it cannot be restored sooner.
  if (workflow.kind === 'composite_task') return surveyed(await restore(session, stored, await looking), true);
  const task = await restore(session, stored);
  task.tree = await whileLooking(looking, () => meanwhile?.(task));
  return surveyed(task, true);
}

/** A retry that finds the same facts gives its change the same id, even if a check words its failure differently. */
function eventId(session: Session, task: string, taken: TaskEvent[]): string {
  const facts = JSON.stringify(taken.at(-1), (key, value: unknown) =>
    ['at', 'ms', 'signature'].includes(key) ? undefined : value,
  );
  return session.unique(task + facts).toString('base64url', 0, 9);
}

async function wasSavedBefore({ isRetry, store }: Session, { record }: TaskChange): Promise<boolean> {
  return isRetry && (await store.events(record.id)).some(({ id }) => id === record.last_event.id);
}

/** What a task and its descendants took that is worth logging. News of children waits for an event of the task's own. */
export function changesOf(task: Task): TaskChange[] {
  const hasOwnEvent = ({ actor }: Task) => actor.taken.some(({ type }) => type !== 'children.changed');
  return (hasOwnEvent(task) ? [task, ...task.descendants()] : [])
    .filter(hasOwnEvent)
    .map(({ id, record, actor, snapshot }) => {
      const { last_event, snapshot: earlier, ...header } = record;
      return changeOf(
        id,
        { header, seq: last_event.seq },
        actor.taken,
        snapshot,
        eventId(task.session, id, actor.taken),
      );
    });
}

/** A family moves into or out of the archive whole, so it waits for a member that cannot be read. */
function refusePartialMove(task: Task): void {
  const moves = task.context.archived_at !== task.record.snapshot.context.archived_at;
  const damaged = moves ? [task, ...task.descendants()].flatMap((member) => member.damaged) : [];
  if (damaged.length === 0) return;
  const message = `${task.id} moves with all its descendants, and these are damaged: ${damaged.join(', ')}.`;
  throw task.error({ code: 'task_damaged', message, details: { damaged } });
}

/** News of children can make a step ready, whose scope then starts from the tree that the news carries. */
async function treeForNews({ session, record, workflow, news, stored }: Task): Promise<Tree | undefined> {
  return news && workflow.watchesCode && !isElsewhere(stored)
    ? (await workingTreeOf(session, record))?.snapshot()
    : undefined;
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
  const { session, id } = opened;
  const { store } = session;
  const tree = opened.tree ?? (await treeForNews(opened));
  const changes = await store.transact(async (transaction) => {
    const task = await restore(session, await store.load(id), tree);
    if (task.isElsewhere && !opened.isElsewhere)
      throw new OwlError('busy', `Another checkout has just taken up ${id}.`);
    task.abroad = { ...opened.abroad, ...(!task.isElsewhere && { arrival: undefined }) };
    const prepared = await decide(task, transaction);
    const made = Array.isArray(prepared) ? (prepared as TaskChange[]) : changesOf(task);
    if (made.length > 0) refusePartialMove(task);
    for (const change of made) {
      if (await wasSavedBefore(session, change)) continue;
      // Finishing ended the claim, and the agent that held it may still archive the task.
      const staysFinished = isFinished(task.record) && isFinished(change.record);
      if (!staysFinished || change.record.id !== id) await checkClaim(session, change.record.id);
      transaction.save(change);
      if (task.stored.home && change.record.id === id)
        await (await import('./code-marks.js')).settleTask(task, change, transaction);
      transaction.finally(() => upkeepClaim(session, change.record.id, isFinished(change.record)));
    }
    return made;
  });
  const stored = await store.load(id);
  // The change is saved, whatever becomes of the housekeeping.
  if (tree && isFinished(stored.record)) await (await import('./pruning.js')).pruneTrees(opened).catch(() => undefined);
  // A slice that is reopened after its promotion needs a worktree again.
  if (opened.context.promoted && !isFinished(stored.record)) {
    await (await import('./slices.js')).remakeSlice(session, stored.record);
    return { task: await openTask(session, id), changed: true };
  }
  return { task: await restore(session, stored, tree), changed: changes.length > 0 };
}

export function sendTo(task: Task, request: Request): Promise<Changed> {
  return changeTask(task, (fresh) => fresh.send(request));
}

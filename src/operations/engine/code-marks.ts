// Keeps a shared store's account of a task's code up to date, in the checkout that has the code.
import { isDeepStrictEqual } from 'node:util';
import type { Snapshot, TaskEvent, Tree } from '../../machine/state.js';
import type { CodeMarks, TaskChange, Transaction } from '../../store/store.js';
import { uncommittedPaths } from '../../system/commit.js';
import { marksBetween } from '../../system/marks.js';
import { pathsWorkedOn } from './attribution.js';
import type { Task } from './task.js';
import { lookAt } from './whereabouts.js';
import { workdirOf, workingTreeOf } from './workspace.js';

/** Marks for all that a task has changed in this checkout, as it is now. */
export async function marksSince({ session, record, workflow, context }: Task): Promise<CodeMarks> {
  const from = context.spans?.[0]?.from ?? context.tree;
  const seen = from && (await lookAt(session, await workdirOf(session, record)));
  if (!seen) return {};
  const own = await pathsWorkedOn(seen.tree, seen.now, workflow, context);
  const marks = own.size > 0 ? only(await marksBetween(seen.tree, from, seen.now), (path) => own.has(path)) : {};
  for (const mark of Object.values(marks)) mark.provisional = true;
  return marks;
}

const only = (marks: CodeMarks, keeps: (path: string) => boolean) =>
  Object.fromEntries(Object.entries(marks).filter(([path]) => keeps(path)));

/** A task's marks after a change that this checkout made, or undefined where they stay as they are. */
async function marksAfter(task: Task, { context }: Snapshot, event: TaskEvent): Promise<CodeMarks | undefined> {
  const { session, record, stored, abroad } = task;
  const before = record.snapshot.context;
  const acted = event.type === 'step.acted' ? event : undefined;
  const commits = acted && task.step(acted.step).action === 'commit';
  const span = isDeepStrictEqual(context.spans, before.spans) ? undefined : context.spans?.at(-1);
  const written = span ?? { from: acted?.tree_before, to: context.tree };
  const known = stored.home?.hasCode ? await session.store.codeOf(task.id) : {};
  const renews = 'tree' in event && event.tree && Object.values(known).some(({ provisional }) => provisional);
  const since = {
    from: renews ? context.spans?.[0]?.from : (abroad.arrival?.baseline ?? before.tree),
    to: context.tree,
  };
  const mayBeEdited = stored.home?.hasCode && (since.from?.hash !== since.to?.hash || commits || renews);
  const tree = (written.from ?? mayBeEdited) ? await workingTreeOf(session, record) : undefined;
  if (!tree) return undefined;

  const across = async ({ from, to }: { from?: Tree; to?: Tree }) => (from && to ? marksBetween(tree, from, to) : {});
  const edited = mayBeEdited ? only(await across(since), (path) => Object.hasOwn(known, path)) : {};
  // What a commit left out will never arrive anywhere.
  const leftOut = new Set(commits ? await uncommittedPaths(tree.repository) : []);
  return only({ ...(!renews && known), ...edited, ...(await across(written)) }, (path) => !leftOut.has(path));
}

/** Notes what a change does to a task's home and code. */
export async function settleTask(task: Task, { record, events }: TaskChange, transaction: Transaction): Promise<void> {
  const event = events.at(-1);
  if (!event || (task.isElsewhere && !('arrival' in event))) return;
  const excused = event.type === 'step.started' ? event.without_code : undefined;
  const marks = excused && task.isElsewhere ? {} : await marksAfter(task, record.snapshot, event);
  if (marks ?? excused ?? !task.stored.home?.isHere) transaction.settle(task.id, { marks, excused });
}

// Keeps a shared store's account of a task's code up to date, in the checkout that has the code.
import type { Tree } from '../../machine/state.js';
import type { CodeMarks, TaskChange, Transaction } from '../../store/store.js';
import { uncommittedPaths } from '../../system/commit.js';
import { marksBetween } from '../../system/marks.js';
import type { Task } from './task.js';
import { workingTreeOf } from './workspace.js';

/** Marks for all that a task has changed in this checkout, as it is now. */
export async function marksSince({ session, record, context: { spans = [] } }: Task): Promise<CodeMarks> {
  const tree = spans[0] && (await workingTreeOf(session, record));
  const now = await tree?.snapshot();
  if (!tree || !now || !spans[0]) return {};
  const own = new Set((await Promise.all(spans.map(({ from, to }) => tree.changed(from, to)))).flat());
  return only(await marksBetween(tree, spans[0].from, now), (path) => own.has(path));
}

const only = (marks: CodeMarks, keeps: (path: string) => boolean) =>
  Object.fromEntries(Object.entries(marks).filter(([path]) => keeps(path)));

/** Notes what a change does to a task's code and its home. */
export async function settleTask(task: Task, change: TaskChange, transaction: Transaction): Promise<void> {
  const { session, record, stored } = task;
  const { context } = change.record.snapshot;
  const before = record.snapshot.context;
  const event = change.events.at(-1);
  const arrival = event && 'arrival' in event ? event.arrival : undefined;
  if (event?.type === 'step.started' && event.without_code) {
    return transaction.settle(task.id, { excused: true, ...(arrival && { marks: {} }) });
  }
  if (!event || (task.isElsewhere && !arrival)) return;
  const [from, to] = [arrival?.baseline ?? before.tree, context.tree];
  const span = JSON.stringify(context.spans) === JSON.stringify(before.spans) ? undefined : context.spans?.at(-1);
  const acted = event.type === 'step.acted' ? event : undefined;
  const written: [Tree | undefined, Tree | undefined] = span ? [span.from, span.to] : [acted?.tree_before, to];
  const commits = acted && task.step(acted.step).action === 'commit';
  const followsEdits = stored.home?.hasCode && (from?.hash !== to?.hash || commits);
  const tree = (written[0] ?? followsEdits) ? await workingTreeOf(session, record) : undefined;
  if (!tree) return stored.home?.isHere ? undefined : transaction.settle(task.id, {});

  const between = async (earlier?: Tree, later?: Tree) => (earlier && later ? marksBetween(tree, earlier, later) : {});
  const known = await session.store.codeOf(task.id);
  const edited = followsEdits ? only(await between(from, to), (path) => Object.hasOwn(known, path)) : {};
  // What a commit left out will never arrive anywhere.
  const leftOut = new Set(commits ? await uncommittedPaths(tree.repository) : []);
  const marks = only({ ...known, ...edited, ...(await between(...written)) }, (path) => !leftOut.has(path));
  transaction.settle(task.id, { marks });
}

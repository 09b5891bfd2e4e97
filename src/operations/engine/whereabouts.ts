// What a checkout has to find out about a task that other checkouts work on too.
import type { Arrival, Lack } from '../../generated/event.js';
import { outwardStatus, type Tree } from '../../machine/state.js';
import type { StoredTask } from '../../store/store.js';
import type { Session } from '../session.js';
import { restore, unlessBroken } from './load.js';
import type { Task } from './task.js';
import { type Upstream, upstreamOf } from './waiting.js';
import { workdirOf, workingTreeAt, workingTreeOf } from './workspace.js';

const PATHS_NAMED = 20;

const snapshots = new WeakMap<Session, Map<string, Tree | undefined>>();

/** A folder's code. Choosing and moving may ask about many tasks, so a session looks at each folder once. */
export async function lookAt(session: Session, workdir: string) {
  const tree = await workingTreeAt(session, workdir);
  const seen = snapshots.getOrInsert(session, new Map());
  if (!seen.has(workdir)) seen.set(workdir, await tree?.snapshot());
  const now = seen.get(workdir);
  return tree && now && { tree, now };
}

/** The tasks whose code this one builds on: itself, those above it, and the finished ones that it waited for. */
async function sourcesOf(task: Task, upstream: Upstream | undefined): Promise<StoredTask[]> {
  const { session } = task;
  const { ancestors, dependencies } = upstream ?? (await upstreamOf(session, task.record));
  const awaited = [...task.descendants()];
  for (const found of dependencies.values()) {
    const dependency = found && (found.restored ?? (await unlessBroken(restore(session, found.stored))));
    if (dependency) awaited.push(dependency, ...dependency.descendants());
  }
  const finished = awaited.filter(({ snapshot }) => outwardStatus(snapshot) === 'done');
  return [task.stored, ...ancestors, ...finished.map(({ stored }) => stored)];
}

async function missingIn(
  session: Session,
  workdir: string,
  { id, created_at }: StoredTask['record'],
): Promise<string[]> {
  const marks = await session.store.codeOf(id);
  const seen = await lookAt(session, workdir);
  const { unmatched } = await import('../../system/marks.js');
  return seen ? unmatched(seen.tree, seen.now, marks, created_at) : Object.keys(marks);
}

/** The first code that was written elsewhere, that the task builds on, and that this checkout lacks. */
export async function lackOf(task: Task, upstream?: Upstream): Promise<Lack | undefined> {
  const { session } = task;
  for (const { record, home } of task.stored.home?.excused ? [] : await sourcesOf(task, upstream)) {
    if (!home?.hasCode || home.isHere) continue;
    const workdir = await workdirOf(session, task.record);
    let paths = await missingIn(session, workdir, record);
    // A slice takes in the work of others as it starts, or as it is merged.
    if (paths.length > 0 && record.id !== task.id && workdir !== session.project.root)
      paths = await missingIn(session, session.project.root, record);
    if (paths.length > 0) return { task: record.id, host: home.host, paths: paths.slice(0, PATHS_NAMED) };
  }
  return undefined;
}

/** Where Owl did not see the work begin, all that is uncommitted is measured as the step's. */
export async function arrivalOf({ session, record, tree: found, isElsewhere }: Task): Promise<Arrival | undefined> {
  const tree = found && isElsewhere ? await workingTreeOf(session, record) : undefined;
  return tree && found && { baseline: { hash: await tree.ofCommit(found.head), head: found.head }, found };
}

import type { TaskRecord } from '../../generated/task.js';
import { admitsChildren } from '../../machine/family.js';
import { outwardStatus } from '../../machine/state.js';
import { rowOf } from '../../store/record.js';
import { followsChildren } from '../../store/rows.js';
import type { StoredTask } from '../../store/store.js';
import type { Session } from '../session.js';
import { ancestorsOf, pinnedOf, restore, unlessBroken } from './load.js';
import type { Task } from './task.js';

type Links = Pick<TaskRecord, 'parent_id' | 'blocked_by'>;

interface Dependency {
  stored: StoredTask;
  /** A parent's stored state misses what its children have done since, such as being reopened. */
  restored: Task | undefined;
}

/** A task's ancestors, and its dependencies with theirs. One that cannot be read is undefined. */
export interface Upstream {
  ancestors: StoredTask[];
  dependencies: Map<string, Dependency | undefined>;
}

async function loadDependency(session: Session, id: string): Promise<Dependency> {
  const stored = await session.store.load(id);
  return { stored, restored: followsChildren(rowOf(stored.record)) ? await restore(session, stored) : undefined };
}

export async function upstreamOf(session: Session, links: Links): Promise<Upstream> {
  const ancestors = await ancestorsOf(session, links);
  const dependencies: Upstream['dependencies'] = new Map();
  for (const id of new Set([links, ...ancestors.map(({ record }) => record)].flatMap(({ blocked_by }) => blocked_by)))
    dependencies.set(id, await unlessBroken(loadDependency(session, id)));
  return { ancestors, dependencies };
}

/** The tasks that hold this one up: unfinished dependencies, its own or an ancestor's, and an ancestor that is not yet ready for it. */
export async function waitingOn(session: Session, links: Links, upstream?: Upstream): Promise<string[]> {
  const { ancestors, dependencies } = upstream ?? (await upstreamOf(session, links));
  const waiting: string[] = [];
  for (const { record } of ancestors) {
    const pinned = await unlessBroken(pinnedOf(session, record));
    if (pinned && !admitsChildren(pinned.workflow, record.snapshot)) waiting.push(record.id);
  }
  for (const [id, found] of dependencies)
    if (!found || outwardStatus((found.restored ?? found.stored.record).snapshot) === 'open') waiting.push(id);
  return waiting;
}

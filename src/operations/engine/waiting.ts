import type { TaskRecord } from '../../generated/task.js';
import { admitsChildren } from '../../machine/family.js';
import { outwardStatus, type Snapshot } from '../../machine/state.js';
import { rowOf } from '../../store/record.js';
import { followsChildren } from '../../store/rows.js';
import type { Session } from '../session.js';
import { lineageOf, pinnedOf, restore, unlessBroken } from './load.js';

/** A parent's stored state misses what its children have done since, such as being reopened. */
async function presentState(session: Session, id: string): Promise<Snapshot> {
  const stored = await session.store.load(id);
  return followsChildren(rowOf(stored.record)) ? (await restore(session, stored)).snapshot : stored.record.snapshot;
}

/** The tasks that hold this one up: unfinished dependencies, its own or an ancestor's, and an ancestor that is not yet ready for it. */
export async function waitingOn(session: Session, record: TaskRecord): Promise<string[]> {
  const lineage = await lineageOf(session, record);
  const waiting: string[] = [];
  for (const ancestor of lineage) {
    const pinned = await unlessBroken(pinnedOf(session, ancestor));
    if (pinned && !admitsChildren(pinned.workflow, ancestor.snapshot)) waiting.push(ancestor.id);
  }
  for (const id of new Set([record, ...lineage].flatMap(({ blocked_by }) => blocked_by))) {
    const snapshot = await unlessBroken(presentState(session, id));
    if (!snapshot || outwardStatus(snapshot) === 'open') waiting.push(id);
  }
  return waiting;
}

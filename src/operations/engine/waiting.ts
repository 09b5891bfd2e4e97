import type { TaskRecord } from '../../generated/task.js';
import { admitsChildren } from '../../machine/family.js';
import { outwardStatus } from '../../machine/state.js';
import type { Session } from '../session.js';
import { lineageOf, pinnedOf, recordIfSound, unlessBroken } from './load.js';

/** The tasks that hold this one up: unfinished dependencies, its own or an ancestor's, and an ancestor that is not yet ready for it. */
export async function waitingOn(session: Session, record: TaskRecord, lineage?: TaskRecord[]): Promise<string[]> {
  lineage ??= await lineageOf(session, record);
  const waiting: string[] = [];
  for (const ancestor of lineage) {
    const pinned = await unlessBroken(pinnedOf(session, ancestor));
    if (pinned && !admitsChildren(pinned.workflow, ancestor.snapshot)) waiting.push(ancestor.id);
  }
  for (const id of new Set([record, ...lineage].flatMap(({ blocked_by }) => blocked_by))) {
    const dependency = await recordIfSound(session, id);
    if (!dependency || outwardStatus(dependency.snapshot) === 'open') waiting.push(id);
  }
  return waiting;
}

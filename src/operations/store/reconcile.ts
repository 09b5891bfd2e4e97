// What becomes of a task that both stores hold.
import type { Backup } from '../../store/filesystem/transfer.js';
import { cannotMove, type Parcel, PARTS } from '../../store/parcel.js';

/** A merge and its repair keep every event, though not in their order. */
export function hasAllEventsOf(one: Parcel, other: Parcel): boolean {
  const ids = new Set(one.events.map(({ id }) => id));
  return other.events.every(({ id }) => ids.has(id));
}

/**
 * The side that has all the other's events leads, and `preferred` does where they have the same. It gains the files
 * that only the other has, and the other's version of a file that differs is set aside.
 */
export function reconcile(preferred: Parcel, second: Parcel, folder: string, backup: Backup): Parcel {
  const { id } = preferred.record;
  const [leader, other] = hasAllEventsOf(preferred, second) ? [preferred, second] : [second, preferred];
  if (!hasAllEventsOf(leader, other))
    throw cannotMove(
      `${id} has gone on both in the database and in ${folder}, and each has events that the other lacks.`,
      `To go on with the database's, take ${folder} out of the project, then run the command again.`,
      { task_id: id },
    );
  const merged = { ...leader };
  for (const part of PARTS) {
    merged[part] = new Map([...other[part], ...leader[part]]);
    for (const [name, body] of other[part])
      if (leader[part].get(name)?.equals(body) === false)
        backup.keep(id, part === 'files' ? name : `${part}/${name}`, body);
  }
  return merged;
}

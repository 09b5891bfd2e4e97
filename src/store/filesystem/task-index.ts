import { readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { OwlError } from '../../errors.js';
import { parseJson } from '../../json.js';
import { ifPresent, replaceFile } from '../../project/files.js';
import { rowOf, type TaskRow } from '../record.js';
import type { Listing } from '../store.js';
import { holdsTask, type Place, RECORD_FILE } from './layout.js';
import { damaged, parentInLog, readRecord } from './task-files.js';

const VERSION = 1;

interface Index {
  schema_version: number;
  tasks: TaskRow[];
  /** For each row, its file's size and time of change when the row was made. */
  stamps: string[];
}

export function renderIndex(tasks: TaskRow[], stamps: string[]): string {
  return `${JSON.stringify({ schema_version: VERSION, tasks, stamps } satisfies Index)}\n`;
}

function readIndex(path: string): Map<string, { row: TaskRow; stamp: string | undefined }> {
  const { schema_version, tasks, stamps } = (parseJson(ifPresent(() => readFileSync(path, 'utf8')) ?? '') ??
    {}) as Partial<Index>;
  const usable =
    schema_version === VERSION && Array.isArray(tasks) && Array.isArray(stamps) ? tasks.filter(Boolean) : [];
  return new Map(usable.map((row, position) => [row.id, { row, stamp: stamps?.[position] }]));
}

/**
 * Lists every task, and reads only those whose file has changed since the index was written. No change to a task
 * touches the index, so changes cost the same in any size of project, and a pull or checkout needs no rebuild.
 */
export function refreshIndex(path: string, places: Place[], fresh: boolean): Listing {
  const cached = fresh ? undefined : readIndex(path);
  const listing: Listing = { rows: [], damaged: [] };
  const stamps: string[] = [];
  const folders = new Map<string, string>();
  let changed = fresh;
  for (const place of places) {
    const { id, folder } = place;
    try {
      const stats = ifPresent(() => statSync(folder + sep + RECORD_FILE));
      if (!stats && !holdsTask(folder)) continue;
      const twin = folders.get(id);
      if (twin) throw damaged(id, folder, `the task is also in ${twin}.`);
      folders.set(id, folder);
      const stamp = `${stats?.size ?? 0}:${stats?.ino ?? 0}:${stats?.ctimeMs ?? 0}`;
      const known = cached?.get(id);
      listing.rows.push(known?.stamp === stamp ? known.row : rowOf(readRecord(place)));
      stamps.push(stamp);
      changed ||= known?.stamp !== stamp;
    } catch (error) {
      listing.damaged.push({ task_id: id, parent_id: parentInLog(place), error: OwlError.from(error) });
    }
  }
  try {
    if (changed || cached?.size !== stamps.length) replaceFile(path, renderIndex(listing.rows, stamps));
  } catch (error) {
    // A project that cannot be written to can still be listed.
    if (fresh) throw error;
  }
  // A task in two folders has a row from the first.
  const broken = new Set(listing.damaged.map(({ task_id }) => task_id));
  return { rows: listing.rows.filter(({ id }) => !broken.has(id)), damaged: listing.damaged };
}

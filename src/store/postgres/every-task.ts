// Reads many tasks, of which some may be damaged.
import { isError } from '../../errors.js';
import type { Listing } from '../store.js';
import type { Database } from './database.js';
import { EVERY_TASK, findTasks, type Found } from './task-table.js';

const PAGE = 1000;

type Use<T> = (found: Found) => T | Promise<T>;

/** Sorts tasks into those that `use` takes, and the damaged ones. */
export async function sifted<T>(tasks: Found[], use: Use<T>) {
  const sound: T[] = [];
  const damaged: Listing['damaged'] = [];
  for (const found of tasks) {
    try {
      sound.push(await use(found));
    } catch (error) {
      if (!isError(error, 'task_damaged', 'format_too_new')) throw error;
      damaged.push({ task_id: found.id, parent_id: found.parent_id ?? undefined, error });
    }
  }
  return { sound, damaged };
}

export async function everyId(database: Database): Promise<string[]> {
  return (await database.query<{ id: string }>(`SELECT id ${EVERY_TASK} ORDER BY id`)).map(({ id }) => id);
}

/** Every task, or those given, a page at a time. */
export async function everyTask<T>(database: Database, use: Use<T>, given?: string[]) {
  const ids = given ?? (await everyId(database));
  const pages = [];
  for (let at = 0; at < ids.length; at += PAGE)
    pages.push(await sifted(await findTasks(database, 'AND id = ANY ($2) ORDER BY id', ids.slice(at, at + PAGE)), use));
  return { sound: pages.flatMap(({ sound }) => sound), damaged: pages.flatMap(({ damaged }) => damaged) };
}

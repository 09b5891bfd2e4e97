// Puts every task's files in place, and reads only the tasks that have changed since the last time.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseJson } from '../../json.js';
import { inside } from '../../project/containment.js';
import { readText, replaceFile } from '../../project/files.js';
import { COPY_NOTE, ensurePrivateFolder } from '../../project/project.js';
import type { Copies } from './copies.js';
import { readNote } from './copy-note.js';
import type { Database } from './database.js';
import { everyTask } from './every-task.js';
import { isOutside } from './file-table.js';
import { checkedRecord, EVERY_TASK } from './task-table.js';

/** For each task whose copy was up to date, its revision then and the names in its folder. */
type Shelved = Record<string, [revision: string, ...names: string[]] | undefined>;

/** Changes commit out of their order, so each task's revision is compared, and not only the latest. */
export async function shelve(database: Database, copies: Copies): Promise<void> {
  const path = inside(copies.root, '.shelved.json');
  const shelved = (parseJson(readText(path) ?? '') ?? {}) as Shelved;
  const isInPlace = (id: string, revision: string) => {
    const entry = shelved[id];
    return (
      entry?.[0] === revision && [COPY_NOTE, ...entry.slice(1)].every((name) => existsSync(join(copies.root, id, name)))
    );
  };
  const all = await database.query<{ id: string; revision: string }>(`SELECT id, revision ${EVERY_TASK}`);
  const changed = new Map(all.flatMap(({ id, revision }) => (isInPlace(id, revision) ? [] : [[id, revision]])));
  if (changed.size === 0) return;
  await everyTask(
    database,
    async (found) => {
      const { id } = found;
      const files = found.files ?? {};
      await copies.refresh(checkedRecord(found), files);
      const names = Object.keys(files).filter((name) => !isOutside(name));
      // A copy that a local edit holds back is looked at again each time.
      const isCurrent = isDeepStrictEqual(readNote(join(copies.root, id)).files, files);
      shelved[id] = isCurrent ? [changed.get(id) ?? '', ...names] : undefined;
    },
    [...changed.keys()],
  );
  ensurePrivateFolder(copies.root);
  replaceFile(path, JSON.stringify(shelved));
}

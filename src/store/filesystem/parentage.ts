import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../json.js';
import { ifPossible, ifPresent, replaceFile } from '../../project/files.js';
import { ensurePrivateFolder } from '../../project/project.js';
import type { TaskRow } from '../record.js';
import { byParent } from '../rows.js';
import type { Place } from './layout.js';
import { ifSound, parentInLog, readRecord } from './task-files.js';

type Link = Pick<TaskRow, 'id' | 'parent_id'>;

const pathIn = (local: string) => join(local, 'parents.json');

function readParents(local: string): Map<string, string | null> {
  const saved = parseJson(ifPresent(() => readFileSync(pathIn(local), 'utf8')) ?? '') ?? {};
  const parents = new Map<string, string | null>();
  for (const [parent, ids] of Object.entries(saved))
    for (const id of String(ids).split(' ')) parents.set(id, parent || null);
  return parents;
}

/** Saves each parent with its children's ids as one text, which parses quicker than a key for each. */
export function saveParents(local: string, links: Link[]): void {
  const families = [...byParent(links)].map(([parent, own]) => [parent ?? '', own.map(({ id }) => id).join(' ')]);
  // A project that cannot be written to can still be read.
  ifPossible(() => replaceFile(pathIn(ensurePrivateFolder(local)), JSON.stringify(Object.fromEntries(families))));
}

/**
 * The folders of each parent's children. A task's parent never changes, so only tasks that are new to this checkout are
 * read, and a family costs little more among many tasks than alone.
 */
export function placesByParent(local: string, places: Place[]): Map<string | null, Place[]> {
  const parents = readParents(local);
  const known = parents.size;
  const children = places.flatMap((place) => {
    const record = parents.has(place.id) ? undefined : ifSound(() => readRecord(place));
    if (record) parents.set(place.id, record.parent_id ?? null);
    const parent_id = parents.has(place.id) ? parents.get(place.id) : parentInLog(place);
    return parent_id ? [{ ...place, parent_id }] : [];
  });
  if (parents.size > known)
    saveParents(
      local,
      [...parents].map(([id, parent_id]) => ({ id, parent_id })),
    );
  return byParent(children);
}

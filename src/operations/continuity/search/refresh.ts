import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { OwlError } from '../../../errors.js';
import { ifPresent } from '../../../project/files.js';
import { type Catalogue, type IndexFile, type Postings, WEIGHTS } from './index-file.js';
import { Area, isSearched, type Roots, textOf } from './sources.js';
import { weigh } from './weights.js';

/** How the files differ from the index. */
export interface Changes {
  /** Entries whose postings in the index no longer count. */
  outdated: Set<number>;
  gone: Set<number>;
  /** The postings of new and edited files. */
  postings: Postings;
  /** What finding this out cost, in bytes read or their like. */
  effort: number;
  unread: { path: string; reason: string }[];
}

const EFFORT_OF_AN_ENTRY = 1000;
const QUIETLY = { throwIfNoEntry: false } as const;

/** A file that is changed again within one tick of its clock keeps its time. Some file systems tick in seconds. */
const isSettled = ({ ctimeMs }: Stats, began: number) => began - ctimeMs > (ctimeMs % 1000 === 0 ? 2000 : 20);

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, QUIETLY);
  } catch {
    // Its folder has changed too, and is reported if it cannot be read.
    return undefined;
  }
}

/** The entries that are not as they were. This loop is most of a search's time, so it does nothing else. */
function changedIn({ paths, stamps }: Catalogue): number[] {
  const changed: number[] = [];
  for (let at = 0; at < paths.length; at++) {
    const stats = statsOf(paths[at] ?? '');
    const [time, size, inode] = [stats?.ctimeMs ?? 0, stats?.size ?? 0, stats?.ino ?? 0];
    if (time !== stamps[at * 3] || size !== stamps[at * 3 + 1] || inode !== stamps[at * 3 + 2]) changed.push(at);
  }
  return changed;
}

/**
 * Brings the catalogue up to date, in memory. A folder's time changes with the names in it, so only changed folders
 * are listed, and only changed files read. Links are never followed.
 */
export async function refresh(catalogue: Catalogue, roots: Roots): Promise<Changes> {
  const { paths, areas, owners, stamps } = catalogue;
  const began = Date.now();
  const changes: Changes = { outdated: new Set(), gone: new Set(), postings: new Map(), effort: 0, unread: [] };
  const queue = changedIn(catalogue);
  const add = (path: string, area: number, owner = paths.length) => {
    queue.push(paths.length);
    paths.push(path);
    areas.push(area);
    owners.push(owner);
    stamps.push(0, 0, 0);
  };
  if (paths.length === 0) for (const [path, area] of roots.areas) add(path, area);

  let known: Set<string> | undefined;
  const list = (at: number, folder: string, area: number) => {
    known ??= new Set(paths).add(roots.local);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = folder + sep + entry.name;
      if (known.has(path) || !isSearched(area, entry.name, entry.isDirectory())) continue;
      add(path, area === Area.shelf ? Area.task : area, area === Area.task ? owners[at] : undefined);
    }
  };
  const read = async (at: number, path: string, area: number) => {
    const { title, body } = textOf(path, area);
    changes.effort += body.length;
    for (const [term, weight] of await weigh(title, body)) {
      const postings = changes.postings.get(term);
      if (postings) postings.push(at * WEIGHTS + weight);
      else changes.postings.set(term, [at * WEIGHTS + weight]);
    }
  };

  const links: string[] = [];
  // The queue grows while it is worked through.
  for (const at of queue) {
    const [path = '', area = 0] = [paths[at], areas[at]];
    const stats = statsOf(path);
    changes.outdated.add(at);
    changes.effort += EFFORT_OF_AN_ENTRY;
    if (!stats && at >= roots.areas.length) changes.gone.add(at);
    if (stats?.isSymbolicLink()) links.push(path + sep);
    stamps[at * 3] = !stats ? 0 : isSettled(stats, began) ? stats.ctimeMs : NaN;
    stamps[at * 3 + 1] = stats?.size ?? 0;
    stamps[at * 3 + 2] = stats?.ino ?? 0;
    if (links.some((link) => path.startsWith(link))) continue;
    try {
      if (stats?.isDirectory()) ifPresent(() => list(at, path, area));
      else if (stats?.isFile()) await read(at, path, area);
    } catch (error) {
      stamps[at * 3] = NaN;
      changes.unread.push({ path, reason: OwlError.from(error).message });
    }
  }
  // The files of a folder that was moved away and linked to look unchanged.
  for (const [at, path] of links.length > 0 ? paths.entries() : [])
    if (at >= roots.areas.length && links.some((link) => path.startsWith(link))) {
      changes.outdated.add(at);
      changes.gone.add(at);
    }
  return changes;
}

/** The index with its changes worked in, and without the entries that are gone. */
export function merged(index: IndexFile, { outdated, gone, postings }: Changes): [Catalogue, Postings] {
  const { paths, areas, owners, stamps } = index.catalogue;
  let next = 0;
  const moved = paths.map((_, at) => (gone.has(at) ? -1 : next++));
  const kept = (_: unknown, at: number) => !gone.has(at);
  const all: Postings = new Map();
  const take = (term: string, list: Iterable<number>, without: Set<number>) => {
    const taken = all.get(term) ?? [];
    for (const posting of list) {
      const at = Math.floor(posting / WEIGHTS);
      if (!without.has(at)) taken.push((moved[at] ?? 0) * WEIGHTS + (posting % WEIGHTS));
    }
    if (taken.length > 0) all.set(term, taken);
  };
  for (const [term, list] of index.startingWith('')) take(term, list, outdated);
  for (const [term, list] of postings) take(term, list, gone);
  const catalogue = {
    paths: paths.filter(kept),
    areas: areas.filter(kept),
    owners: owners.filter(kept).map((owner) => moved[owner] ?? 0),
    stamps: stamps.filter((_, at) => !gone.has(Math.floor(at / 3))),
  };
  return [catalogue, all];
}

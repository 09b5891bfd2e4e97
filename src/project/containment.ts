import { readlinkSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { OwlError } from '../errors.js';
import { ifPresent } from './files.js';

/** Where a path really leads, even if its last parts, or the target of a link in it, do not exist yet. */
function destination(path: string): string {
  const stats = ifPresent(() => lstatSync(path, { throwIfNoEntry: false }));
  if (!stats) return dirname(path) === path ? path : join(destination(dirname(path)), basename(path));
  return (
    ifPresent(() => realpathSync.native(path)) ?? destination(resolve(destination(dirname(path)), readlinkSync(path)))
  );
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Whether the way from the folder down to the path has no link in it, which is quicker to learn than where it leads. */
function isPlainlyBelow(folder: string, path: string): boolean {
  for (let part = path; part !== folder; part = dirname(part)) {
    if (!part.startsWith(folder + sep) || ifPresent(() => lstatSync(part, { throwIfNoEntry: false }))?.isSymbolicLink())
      return false;
  }
  return true;
}

/** Joins `path` to `folder`, and refuses it if it leads out, by its spelling or through a link. */
export function inside(folder: string, path: string): string {
  const joined = resolve(folder, path);
  const endsInside = () => isWithin(folder, joined) && isWithin(destination(folder), destination(joined));
  if (!path.includes('\0') && (isPlainlyBelow(folder, joined) || endsInside())) return joined;
  throw new OwlError('path_outside_root', `"${path}" leads out of ${folder}.`, { details: { path, folder } });
}

/** A path as stored files and git spell it. */
export function portable(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

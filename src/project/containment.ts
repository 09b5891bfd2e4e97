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

/** Joins `path` to `folder`, and refuses it if it leads out, by its spelling or through a link. */
export function inside(folder: string, path: string): string {
  const joined = resolve(folder, path);
  if (!path.includes('\0') && isWithin(folder, joined) && isWithin(destination(folder), destination(joined)))
    return joined;
  throw new OwlError('path_outside_root', `"${path}" leads out of ${folder}.`, { details: { path, folder } });
}

/** A path as stored files and git spell it. */
export function portable(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

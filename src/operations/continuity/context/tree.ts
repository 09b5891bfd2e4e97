import type { ShownFiles } from './shown-files.js';

interface Folder {
  total: number;
  folders: Map<string, Folder>;
  files: string[];
}

/** So that one crowded folder leaves room for the others. */
const MOST_ENTRIES = 40;

const emptyFolder = (): Folder => ({ total: 0, folders: new Map(), files: [] });

/** A name with a line break or a backtick must not pass for the snapshot's own structure. */
export const plainName = (name: string) =>
  /[\p{Cc}`]/u.test(name) ? JSON.stringify(name).replaceAll('`', '\\x60') : name;

function foldersOf(paths: string[]): Folder {
  const top = emptyFolder();
  for (const path of paths) {
    const names = path.split('/');
    const file = names.pop();
    let folder = top;
    for (const name of names) {
      folder = folder.folders.getOrInsertComputed(name, emptyFolder);
      folder.total++;
    }
    if (file) folder.files.push(file);
  }
  return top;
}

/** One line for each folder, the shallowest first, for as long as `bytes` last. A subfolder has its number of files. */
export function treeLines(files: ShownFiles, bytes: number): string[] {
  const lines: string[] = [];
  const queue: [string, Folder][] = [['', foldersOf(files.paths)]];
  let left = bytes;
  for (const [prefix, folder] of queue) {
    const head = `${plainName(prefix || './')}:`;
    let room = left - Buffer.byteLength(`${head} … 0000000 more\n`);
    if (room < 0) break;
    const entries: string[] = [];
    const names = [...[...folder.folders.keys()].sort().map((name) => `${name}/`), ...folder.files.sort()];
    let seen = 0;
    for (const name of names) {
      const child = name.endsWith('/') ? folder.folders.get(name.slice(0, -1)) : undefined;
      const entry = child ? `${plainName(name)} (${child.total})` : plainName(name);
      // Binaries by the thousand are not all opened in search of a file to show.
      if (seen >= MOST_ENTRIES * (prefix ? 1 : 3) || Buffer.byteLength(entry) + 2 > room) break;
      seen++;
      if (child) queue.push([prefix + name, child]);
      else if (files.objection(prefix + name)) continue;
      entries.push(entry);
      room -= Buffer.byteLength(entry) + 2;
    }
    if (seen < names.length) entries.push(`… ${names.length - seen} more`);
    const line = `${head} ${entries.join(', ') || '(nothing to show)'}`;
    lines.push(line);
    left -= Buffer.byteLength(line) + 1;
  }
  return lines;
}

// One task's folder, read and written as a whole.
import { lstatSync, mkdirSync, readFileSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashText } from '../../hash.js';
import { limits } from '../../limits.js';
import { isWithin } from '../../project/containment.js';
import { namesIn } from '../../project/files.js';
import { cannotMove, type Form, type Parcel } from '../parcel.js';
import { LOG_FILE, type Place, RECORD_FILE } from './layout.js';
import { readEvents, readRecord, renderEvents, renderRecord } from './task-files.js';

type Contents = Pick<Parcel, 'record' | 'events' | 'files' | 'form'>;

export const unfit = (path: string, reason: string) =>
  cannotMove(`${path} ${reason}.`, "Take it out of the task's folder, then run the command again.", { file: path });

function checked(path: string): Stats {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) throw unfit(path, 'has just gone, or has a name that is not UTF-8');
  if (!stats.isFile() && !stats.isDirectory())
    throw unfit(path, 'is a link or a special file, which Owl does not store');
  return stats;
}

/** Every file and every empty folder, by its path from `folder`. */
function* entriesIn(folder: string, prefix = '', names = namesIn(folder)): Generator<[name: string, stats: Stats]> {
  for (const name of names.filter((each) => !each.endsWith('.owl-tmp')).sort()) {
    const path = join(folder, name);
    const stats = checked(path);
    const inner = stats.isDirectory() ? namesIn(path) : [];
    if (inner.length > 0) yield* entriesIn(path, `${prefix}${name}/`, inner);
    else yield [prefix + name, stats];
  }
}

/** Differs once anything in the folder has changed. Editors and git take no lock. */
export function stampOf(folder: string): string {
  return hashText([...entriesIn(folder)].map(([name, { size, ino, ctimeMs }]) => [name, size, ino, ctimeMs]).join());
}

export function readFiles(folder: string): { files: Map<string, Buffer>; form: Form } {
  const [files, form] = [new Map<string, Buffer>(), {} as Form];
  for (const [name, stats] of entriesIn(folder)) {
    const path = join(folder, name);
    if (stats.isDirectory()) {
      (form.emptyFolders ??= []).push(name);
      continue;
    }
    if (stats.size > limits.artifactBytes && name !== LOG_FILE)
      throw unfit(path, `is larger than the limit of ${limits.artifactBytes / 1024 / 1024} MB`);
    if (stats.mode & 0o100) (form.executable ??= []).push(name);
    files.set(name, readFileSync(path));
  }
  return { files, form };
}

const stateFiles = ({ record, events }: Pick<Parcel, 'record' | 'events'>) =>
  [
    [RECORD_FILE, renderRecord(record)],
    [LOG_FILE, renderEvents(events)],
  ] as const;

export function readFolder(place: Place): Contents {
  checked(place.folder);
  const contents = { ...readFiles(place.folder), record: readRecord(place), events: readEvents(place) };
  for (const [name, text] of stateFiles(contents)) {
    const saved = contents.files.get(name);
    contents.files.delete(name);
    if (saved && !saved.equals(Buffer.from(text)))
      (contents.form.restyled ??= {})[name] = { plain: hashText(text), base64: saved.toString('base64') };
  }
  return contents;
}

/** Makes a new folder. It holds no link, so a name's spelling shows whether it leads out. */
export function writeFolder(folder: string, contents: Contents): void {
  const { restyled = {}, executable = [], emptyFolders = [] } = contents.form;
  const pathOf = (name: string) => {
    if (isWithin(folder, join(folder, name))) return join(folder, name);
    throw cannotMove(`${contents.record.id} has a file "${name}", which leads out of its folder.`, 'Delete its row.');
  };
  const state = stateFiles(contents).map(([name, text]) => {
    const saved = restyled[name];
    return [name, saved?.plain === hashText(text) ? Buffer.from(saved.base64, 'base64') : text] as const;
  });
  mkdirSync(folder, { recursive: true });
  for (const [name, body] of [...contents.files, ...state]) {
    if (name.includes('/')) mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(name), body, { mode: executable.includes(name) ? 0o777 : 0o666 });
  }
  for (const name of emptyFolders) if (!contents.files.has(name)) mkdirSync(pathOf(name), { recursive: true });
}

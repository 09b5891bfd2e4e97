import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  statSync,
  truncateSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { parseJson } from '../../json.js';
import { hashText } from '../../hash.js';
import { inside, portable } from '../../project/containment.js';
import { ifPresent, namesIn, writeDurably, removeFile } from '../../project/files.js';
import { foldersUpFrom } from '../../project/project.js';

/** A change to several files. Writes and appends name their paths as they are before the moves. */
export interface Plan {
  writes: { path: string; text: string }[];
  appends: { path: string; text: string }[];
  moves: { from: string; to: string }[];
}

/** How to take a plan back, whichever part of it was applied. Paths are relative to the project. */
interface Undo {
  folders: string[];
  writes: { path: string; hash: string; before: string | null }[];
  appends: { path: string; size: number; text: string }[];
  moves: Plan['moves'];
}

const staged = (path: string) => `${path}.owl-tmp`;
const contents = (path: string) => ifPresent(() => readFileSync(path));

/**
 * Applies a plan wholly or not at all. The journal holds the way back, and removing it is the moment of commit, so a
 * failure here and a crash are mended by the same code. The caller holds the lock.
 */
export class Journal {
  constructor(
    private readonly root: string,
    private readonly path: string,
  ) {}

  get interrupted(): boolean {
    return existsSync(this.path);
  }

  apply({ writes, appends, moves }: Plan): void {
    const targets = [
      ...writes.map(({ path }) => path),
      ...appends.map(({ path }) => path),
      ...moves.map(({ to }) => to),
    ];
    if (targets.length === 0) return;
    const parents = new Set(targets.map((path) => dirname(path)));
    const folders = [...new Set([...parents].flatMap(missingFolders))];
    const local = (path: string) => portable(this.root, path);
    const undo: Undo = {
      folders: folders.map(local),
      writes: writes.map(({ path, text }) => ({
        path: local(path),
        hash: hashText(text),
        before: contents(path)?.toString('base64') ?? null,
      })),
      appends: appends.map(({ path, text }) => ({
        path: local(path),
        text,
        size: statSync(path, { throwIfNoEntry: false })?.size ?? 0,
      })),
      moves: moves.map(({ from, to }) => ({ from: local(from), to: local(to) })),
    };
    try {
      writeDurably(this.path, JSON.stringify(undo), 'wx');
      syncFolder(dirname(this.path));
      for (const folder of folders) mkdirSync(folder);
      // All that needs disk space comes before the first file is replaced.
      for (const { path, text } of writes) stage(path, text);
      for (const { path, text } of appends) writeDurably(path, text, 'a');
      for (const { path } of writes) renameSync(staged(path), path);
      for (const folder of new Set([...parents, ...folders.map((path) => dirname(path))])) syncFolder(folder);
      for (const { from, to } of moves) renameSync(from, to);
      // A later move may have taken along the folder that an earlier one went into.
      for (const folder of new Set(moves.flatMap(({ from, to }) => [dirname(from), dirname(to)])))
        ifPresent(() => syncFolder(folder));
      this.close();
    } catch (error) {
      try {
        this.recover();
      } catch {
        // The journal stays, and the next command tries again.
      }
      throw error;
    }
  }

  /** Takes back an interrupted change. A file that someone has changed since is left as it is. */
  recover(): void {
    const text = contents(this.path)?.toString();
    if (text === undefined) return;
    // A journal that is cut short was never acted on.
    const { moves = [], writes = [], appends = [], folders = [] } = (parseJson(text) ?? {}) as Partial<Undo>;
    const touched = new Set<string>();
    const place = (path: string) => {
      const file = inside(this.root, path);
      touched.add(dirname(file));
      return file;
    };
    for (const move of moves.toReversed()) {
      if (existsSync(place(move.to)) && !existsSync(place(move.from))) renameSync(place(move.to), place(move.from));
    }
    for (const { path, hash, before } of writes) {
      const file = place(path);
      ifPresent(() => removeFile(staged(file)));
      const present = contents(file);
      if (!present || hashText(present.toString()) !== hash || present.toString('base64') === before) continue;
      if (before === null) removeFile(file);
      else {
        stage(file, Buffer.from(before, 'base64'));
        renameSync(staged(file), file);
      }
    }
    for (const { path, size, text: added } of appends) {
      const file = place(path);
      const present = contents(file);
      const tail = present?.subarray(size);
      if (!present || !tail || present.length < size || !tail.equals(Buffer.from(added).subarray(0, tail.length)))
        continue;
      if (size === 0) removeFile(file);
      else {
        truncateSync(file, size);
        writeDurably(file, '', 'a');
      }
    }
    for (const folder of folders.map(place).reverse())
      if (namesIn(folder).length === 0) ifPresent(() => rmdirSync(folder));
    for (const folder of touched) ifPresent(() => syncFolder(folder));
    this.close();
  }

  private close(): void {
    removeFile(this.path);
    syncFolder(dirname(this.path));
  }
}

function stage(path: string, data: string | Uint8Array): void {
  removeFile(staged(path));
  writeDurably(staged(path), data, 'wx', statSync(path, { throwIfNoEntry: false })?.mode);
}

function missingFolders(folder: string): string[] {
  const missing: string[] = [];
  for (const candidate of foldersUpFrom(folder)) {
    if (existsSync(candidate)) break;
    missing.unshift(candidate);
  }
  return missing;
}

function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const handle = openSync(folder, 'r');
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}

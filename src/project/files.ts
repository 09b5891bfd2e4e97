import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  unlinkSync,
  lstatSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { OwlError } from '../errors.js';
import { limits } from '../limits.js';

const decoder = new TextDecoder('utf-8', { fatal: true });

function isAbsence(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** The result of `read`, or undefined where there is no such file. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** For upkeep of a cache, whose failure costs only time or room. */
export function ifPossible(work: () => unknown): void {
  try {
    work();
  } catch {
    // The command's result does not depend on it.
  }
}

/** Unlike `rmSync`, this loads no further part of Node. */
export function removeFile(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) ifPresent(() => unlinkSync(path));
}

export function checkSize(name: string, bytes: number, limit: number): void {
  if (bytes > limit)
    throw new OwlError('limit_exceeded', `${name} is larger than the limit of ${limit / 1024 / 1024} MB.`, {
      details: { file: name, limit },
    });
}

export function decode(name: string, bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new OwlError('file_unreadable', `${name} is not UTF-8 text.`, { details: { file: name } });
  }
}

/** A file's text, or undefined where there is no such file. */
export function readText(path: string, limit = Infinity): string | undefined {
  return ifPresent(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile())
      throw new OwlError('file_unreadable', `${path} is not a file.`, {
        fix: 'Move it away.',
        details: { file: path },
      });
    checkSize(path, stats.size, limit);
    return decode(path, readFileSync(path));
  });
}

/** UTF-16 without a byte order mark is valid UTF-8, with a NUL beside each letter. */
export function refuseNul(name: string, text: string): void {
  if (text.includes('\0'))
    throw new OwlError('file_unreadable', `${name} has NUL characters, as text saved as UTF-16 does.`, {
      fix: 'Save it as UTF-8, without NUL characters.',
      details: { file: name },
    });
}

/** As `readText`, for a file that a person or an agent saves. Owl's caches may hold NULs after a power cut. */
export function readAuthored(path: string, limit = limits.definitionBytes): string | undefined {
  const text = readText(path, limit);
  refuseNul(path, text ?? '');
  return text;
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

export function writeDurably(path: string, data: string | Uint8Array, flags: 'a' | 'wx', mode?: number): void {
  const file = openSync(path, flags, mode);
  try {
    writeFileSync(file, data);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Replaces a file in one step, for one that costs nothing to lose in a power cut. */
export function replaceFile(path: string, text: string | Uint8Array): void {
  const temporary = `${path}.${process.pid}.owl-tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    removeFile(temporary);
    writeFileSync(temporary, text, { flag: 'wx' });
    renameSync(temporary, path);
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}

// Reads YAML files of settings. Loading the parser and running it cold takes a tenth of a command, so what it made of a
// file in .owl/ is also kept as JSON in .owl/local/parsed/.
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseJson } from '../json.js';
import { rejectProblems } from '../workflow/problem.js';
import { readDocument, type Validator } from '../workflow/schema.js';
import { inside } from './containment.js';
import { readAuthored, replaceFile } from './files.js';
import type { Project } from './project.js';

interface Parsed {
  text: string;
  /** The file's identity on this disk, which a note that came with a repository cannot have, and the schema that it fitted. */
  stamp: string;
  value: unknown;
}

/** A server reads the same settings at every call. */
const lastRead = new Map<unknown, Parsed & { file: string; isNoted: boolean }>();

const noteOf = (file: string) => join(dirname(file), 'local', 'parsed', `${basename(file)}.json`);

function stampOf(file: string, { schemaHash }: Validator<unknown>): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.ctimeMs} ${schemaHash}` : '';
}

export function parseSettings<T>(text: string, file: string, validate: Validator<T>): T {
  const [last, stamp] = [lastRead.get(validate), stampOf(file, validate)];
  if (last?.text === text && last.stamp === stamp) return JSON.parse(JSON.stringify(last.value)) as T;
  const hasNote = stamp && statSync(noteOf(file), { throwIfNoEntry: false })?.isFile();
  const note = (hasNote ? parseJson(readFileSync(noteOf(file), 'utf8')) : undefined) as Parsed | null | undefined;
  const isNoted = note?.text === text && note.stamp === stamp;
  const { value, problems } = isNoted ? { value: note.value as T, problems: [] } : readDocument(text, file, validate);
  if (!value) return rejectProblems('config_invalid', file, problems);
  lastRead.set(validate, { file, text, stamp, value, isNoted });
  return JSON.parse(JSON.stringify(value)) as T;
}

/** A missing file is an empty one. */
export function readSettings<T>(path: string, validate: Validator<T>): T {
  return parseSettings(readAuthored(path) ?? '', path, validate);
}

/** For a command that writes anyway. A local role that has been moved gets no notes. */
export function noteSettings({ roles }: Project): void {
  for (const read of lastRead.values()) {
    const { file, isNoted, ...parsed } = read;
    if (isNoted || !parsed.stamp || join(dirname(file), 'local') !== roles.local_state) continue;
    replaceFile(inside(roles.local_state, noteOf(file)), JSON.stringify(parsed satisfies Parsed));
    read.isNoted = true;
  }
}

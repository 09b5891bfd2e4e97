// The note in a task's folder of copies.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../json.js';
import { ifPresent, replaceFile } from '../../project/files.js';
import { COPY_NOTE } from '../../project/project.js';

export type Hashes = Record<string, string | undefined>;

/** `files` has the stored version that each copy started from, which tells a local edit from an outdated copy. */
export interface Note {
  id: string;
  title: string;
  archived: boolean;
  files: Hashes;
}

/** Equal notes have equal texts. */
export const textOf = (note: Partial<Note>) =>
  JSON.stringify(note, ['id', 'title', 'archived', 'files', ...Object.keys(note.files ?? {}).sort()]);

/** A note that is missing or unreadable knows of no file. */
export function readNote(folder: string): Partial<Note> & Pick<Note, 'files'> {
  const note = parseJson(ifPresent(() => readFileSync(join(folder, COPY_NOTE), 'utf8')) ?? '') as
    Partial<Note> | null | undefined;
  return { ...note, files: note?.files ?? {} };
}

export function writeNote(folder: string, note: Note): void {
  replaceFile(join(folder, COPY_NOTE), textOf(note));
}

import { withUnixLines } from '../artifact/text.js';
import { OwlError } from '../errors.js';
import { limits } from '../limits.js';
import { tidyPath } from '../workflow/path-template.js';
import type { Finding, Path } from '../workflow/problem.js';
import { inside } from './containment.js';
import { checkSize, readAuthored } from './files.js';
import type { DefinitionFile } from './registry.js';

/** Files that will be written beside a definition, by their relative path, so that it is checked before any is. */
export type Unsaved = Record<string, string>;

/** The text of a file that a definition names, or what is wrong with the name. */
export function readBeside(folder: string, name: string, path: Path, unsaved: Unsaved): string | Finding {
  try {
    const tidy = tidyPath(name);
    const file = inside(folder, tidy);
    const text = Object.hasOwn(unsaved, tidy) ? unsaved[tidy] : readAuthored(file);
    checkSize(file, Buffer.byteLength(text ?? ''), limits.definitionBytes);
    if (text !== undefined) return withUnixLines(text);
    const message = `There is no file ${file}. Write it first, or put its text in the definition.`;
    return { code: 'file_not_found', path, message };
  } catch (error) {
    if (error instanceof OwlError && error.code !== 'limit_exceeded')
      return { code: error.code, path, message: error.message };
    throw error;
  }
}

export function idMismatch(file: DefinitionFile, id: string): Finding[] {
  const message = `The id is "${id}", and must be "${file.id}", under which it is registered.`;
  return !file.id || id === file.id ? [] : [{ code: 'id_mismatch', path: ['id'], message }];
}

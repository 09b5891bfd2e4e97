import { OwlError } from '../../errors.js';
import type { Entry, Share } from '../../generated/manifest.js';

export type Openings = NonNullable<Share['opened']>;

/** `other` is something else in the entry's place, and `blocked` a file whose shape has no such place. */
export type Presence = 'present' | 'absent' | 'other' | 'blocked';

/** How entries go into one kind of file and come out again. `remove` undoes `add` to the byte, given its `opened`. */
export interface Format {
  /** Refuses a text that cannot be parsed. */
  check(text: string, path: string): void;
  find(text: string, entry: Entry): Presence;
  add(text: string, entry: Entry, opened: Openings): string;
  /** Takes out whatever is in the entry's place. */
  remove(text: string, entry: Entry, opened: Openings): string;
}

export const lineEndOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');

/** Entries with one identity are versions of each other. A hook is known by its event, whatever else was changed. */
export function identityOf({ key, list, value }: Entry): string {
  return JSON.stringify(key ?? [list, /\bowl hook [a-z-]+/.exec(JSON.stringify(value))?.[0] ?? value]);
}

export function unparsable(path: string, line: number, reason: string): OwlError {
  return new OwlError('host_file_invalid', `${path}:${line}: ${reason}. Nothing was changed.`, {
    details: { file: path, line },
  });
}

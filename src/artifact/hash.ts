import { hashText } from '../hash.js';
import { withUnixLines } from './text.js';

// A ticked box that follows nothing but quote and list marks, of which the last is a list mark.
const TICKED = /\[[xX]\](?=\s|$)(?<=^[ \t>*+.)\d-]*(?:[*+-]|\d[.)])[ \t]+...)/gm;

/** Identifies what an artifact says. Ticking a checkbox or saving the file in another editor changes nothing. */
export function hashArtifact(text: string): string {
  return hashText(withUnixLines(text).replace(TICKED, '[ ]').trimEnd());
}

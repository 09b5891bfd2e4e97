import { hashText } from '../hash.js';

// The first `[` of a line, after nothing but quote and list marks, of which the last is a list mark.
const TICKED = /^([ \t>*+.)\d-]*(?:[*+-]|\d[.)])[ \t]+)\[[xX]\](?=\s|$)/gm;

/** Identifies what an artifact says. Ticking a checkbox or saving the file in another editor changes nothing. */
export function hashArtifact(text: string): string {
  const unified = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return hashText(unified.replace(TICKED, '$1[ ]').trimEnd());
}

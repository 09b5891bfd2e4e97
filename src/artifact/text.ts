// Ranges stand in for Unicode properties here: each \p{…} class takes a fresh process about 0.2 ms to compile.

/** Emoji, arrows, dashes and bullets, as the inside of a character class that has the `u` flag. */
export const SYMBOLS = String.raw`\ufe0f\u2000-\u2bff\u{1f000}-\u{1faff}`;

const CHECKBOX = /^\[[ xX]\](?!\()/;
const LEADING_MARKS = new RegExp(String.raw`^(?::[a-z_]+: |\d\ufe0f?\u20e3)?[${SYMBOLS}\s*_\x60"'([]*`, 'u');
const NUMBERING = /^(?:\d{1,4}(?:\.\d{1,4}){0,5}(?:[.):](?!\d)|(?=\s))|(?:[ivx]{1,6}|[a-z])[.)](?=\s))/i;
const NOISE = /&nbsp;|<br ?\/?>|[\s!-/:-@[-`{-~\u2000-\u206f]+/g;

/** Also without a byte order mark, or the zero-width space that text copied from a chat window starts with. */
export function withUnixLines(text: string): string {
  return text.replace(/^[\uFEFF\u200b]+/, '').replace(/\r\n?/g, '\n');
}

/** Removes the differences that a reader cannot see: decomposed accents and no-break spaces. */
export function asItLooks(text: string): string {
  return text.normalize('NFC').replace(/[\u00a0\u2007\u202f]/g, ' ');
}

export function withoutCheckbox(text: string): string {
  return text.replace(CHECKBOX, '').trimStart();
}

/** The text from its first word on: past a checkbox, emphasis, a bracket or an emoji. */
export function withoutLeadingMarks(text: string): string {
  return withoutCheckbox(text).replace(LEADING_MARKS, '');
}

/** Drops a leading `1.`, `2.3`, `II.` or `a)`. */
export function withoutNumbering(text: string): string {
  return withoutLeadingMarks(text.replace(NUMBERING, ''));
}

/** What a text says, whatever its wrapping, letter case and punctuation. Empty if it says nothing. */
export function substance(text: string): string {
  return withoutCheckbox(text).replace(NOISE, '').toLowerCase();
}

/** Quotes an artifact's own words in a message, which must stay short whatever they are. */
export function quote(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 79)}…` : text}"`;
}

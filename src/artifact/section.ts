import { nearest } from '../nearest.js';
import { plainTitle } from './markdown.js';
import type { Line, Outline, Section } from './outline.js';
import { asItLooks, quote, substance, SYMBOLS, withoutLeadingMarks, withoutNumbering } from './text.js';
import { violation, type Level, type Violation } from './violation.js';

// The look-behind keeps a long run of these from being scanned once for each of its characters.
const TRAILING_MARKS = new RegExp(String.raw`(?<![${SYMBOLS}\s:：])[${SYMBOLS}\s:：]+$`, 'u');

/** A heading's words, without a leading emoji or numbering, a trailing colon or an `{#anchor}`. */
export function bareTitle(title: string): string {
  return withoutNumbering(unadorned(title));
}

function unadorned(title: string): string {
  return withoutLeadingMarks(title.replace(/\{#[\w-]+\}$/, '').replaceAll('’', "'")).replace(TRAILING_MARKS, '');
}

/** The number in a name such as "5 whys" is part of it. The one in "1. Goal" is not. */
function keyOf(name: string): string {
  const title = plainTitle(asItLooks(name));
  return ((/^\d+ /.test(title) ? unadorned(title) : bareTitle(title)) || title).toLowerCase();
}

/** What a heading may be called: with its number, and without. */
function namesOf({ text }: Section): string[] {
  const name = (unadorned(text) || text).toLowerCase();
  return [name, withoutNumbering(name)];
}

/** The sections with this name. Where a part of some other section has it too, only the shallowest count. */
export function findSections(outline: Outline, name: string): Section[] {
  const key = keyOf(name);
  // Looking for the words is far cheaper than stripping each title. An apostrophe has two spellings.
  const [words = ''] = key.split("'");
  const named = outline.sections.filter(
    (section) => section.text.toLowerCase().includes(words) && namesOf(section).includes(key),
  );
  const depth = named.reduce((least, section) => Math.min(least, section.depth), Infinity);
  return named.filter((section) => section.depth === depth);
}

export function linesOf({ lines }: Outline, { start, end }: Section): Line[] {
  return lines.slice(start, end);
}

/** Headings and a table's header only frame what a section says. */
export function isContent({ kind, text }: Line): boolean {
  return kind !== 'heading' && kind !== 'header' && substance(text) !== '';
}

/** Lines `first` to `last` as they are written, without comments. */
export function sourceOf({ source }: Outline, { first, last }: Pick<Section, 'first' | 'last'>): string {
  const lines = source.slice(first - 1, last);
  return lines
    .slice(lines.findIndex((line) => line.trim() !== ''))
    .join('\n')
    .trimEnd();
}

const HEADINGS_COMPARED = 1000;

/** Reports a missing section, at the line that was probably meant as its heading. `taken` are other sections' names. */
export function missingSection(outline: Outline, name: string, level: Level, taken: string[] = []): Violation {
  const key = keyOf(name);
  const report = (line: number, fix: string) =>
    violation('missing_section', line, { level, section: name, description: `No heading is named "${name}".`, fix });

  const others = new Set(taken.map(keyOf));
  const candidates = outline.sections.slice(0, HEADINGS_COMPARED);
  const names = candidates.flatMap(namesOf).filter((title) => !others.has(title) && title.length < key.length + 40);
  const meant = nearest(key, names) ?? names.find((title) => title.startsWith(`${key} `)) ?? key;
  const similar = candidates.find((section) => namesOf(section).includes(meant));
  if (similar) return report(similar.number, `Rename the heading ${quote(similar.text)} to "${name}".`);

  const lookalike = outline.source.findIndex(
    (line) => line.toLowerCase().includes(key) && keyOf(line.replace(/^[\s>#]+/, '')) === key,
  );
  if (lookalike < 0) return report(outline.source.length, `Add "## ${name}" and write under it.`);
  const fix = `Line ${lookalike + 1} is no heading. Write "## ${name}", unindented, after a blank line and outside any code fence.`;
  return report(lookalike + 1, fix);
}

import { nearest } from '../nearest.js';
import { readFrontMatter } from './front-matter.js';
import { plainTitle } from './markdown.js';
import { readOutline, type Line, type Outline, type Section } from './outline.js';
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

const indexes = new WeakMap<Outline, Map<string, Section[]>>();

function indexOf(outline: Outline): Map<string, Section[]> {
  let index = indexes.get(outline);
  if (index) return index;
  indexes.set(outline, (index = new Map<string, Section[]>()));
  for (const section of outline.sections) {
    const key = (unadorned(section.title) || section.title).toLowerCase();
    const bare = withoutNumbering(key);
    for (const name of bare === key ? [key] : [key, bare]) {
      if (!index.get(name)?.push(section)) index.set(name, [section]);
    }
  }
  return index;
}

/** The sections with this name. Where a part of some other section has it too, only the shallowest count. */
export function findSections(outline: Outline, name: string): Section[] {
  const named = indexOf(outline).get(keyOf(name)) ?? [];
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

/** The Markdown under a heading, without comments, or undefined if there is no such heading. */
export function sectionText(text: string, name: string): string | undefined {
  const outline = readOutline(readFrontMatter(text));
  const [section] = findSections(outline, name);
  return section && sourceOf(outline, section);
}

/** Reports a missing section, at the line that was probably meant as its heading. `taken` are other sections' names. */
export function missingSection(outline: Outline, name: string, level: Level, taken: string[] = []): Violation {
  const key = keyOf(name);
  const report = (line: number, fix: string) =>
    violation('missing_section', line, { level, section: name, description: `No heading is named "${name}".`, fix });

  const index = indexOf(outline);
  const others = new Set(taken.map(keyOf));
  const names = [...index.keys()].filter((title) => !others.has(title) && title.length < key.length + 40);
  const [similar] = index.get(nearest(key, names) ?? names.find((title) => title.startsWith(`${key} `)) ?? key) ?? [];
  if (similar) return report(similar.line, `Rename the heading ${quote(similar.title)} to "${name}".`);

  const lookalike = outline.source.findIndex(
    (line) => line.toLowerCase().includes(key) && keyOf(line.replace(/^[\s>#]+/, '')) === key,
  );
  if (lookalike < 0) return report(outline.source.length, `Add "## ${name}" and write under it.`);
  const fix = `Line ${lookalike + 1} is no heading. Write "## ${name}", unindented, after a blank line and outside any code fence.`;
  return report(lookalike + 1, fix);
}

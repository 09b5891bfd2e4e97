import type { ArtifactTypeDefinition } from '../generated/artifact.js';
import { patternMatches } from '../workflow/pattern.js';
import type { Outline } from './outline.js';
import { bareTitle } from './section.js';
import { asItLooks } from './text.js';
import { describePattern, forbiddenMarkers, patternRules } from './type.js';
import { violation, type Violation } from './violation.js';

export function* checkPatterns(outline: Outline, definition: ArtifactTypeDefinition): Iterable<Violation> {
  let written: string | undefined;
  let plain: string | undefined;
  for (const rule of patternRules(definition)) {
    const pattern = asItLooks(rule.pattern);
    const isIn = (text: string) => (rule.type === 'regex' ? patternMatches(pattern, text) : text.includes(pattern));
    if (isIn((written ??= textOf(outline, searchable(outline))))) continue;
    if (isIn((plain ??= textOf(outline, withPlainHeadings(outline))))) continue;
    yield violation('missing_pattern', outline.source.length, {
      level: rule.level,
      pattern: rule.pattern,
      pattern_type: rule.type,
      description: `Nothing outside comments ${rule.type === 'regex' ? `matches /${pattern}/` : `says "${pattern}"`}.`,
      fix: describePattern(rule),
    });
  }
}

export function* checkPlaceholders({ lines }: Outline, definition: ArtifactTypeDefinition): Iterable<Violation> {
  const markers = forbiddenMarkers(definition).map(asItLooks);
  if (markers.length === 0) return;
  let section: string | undefined;
  for (const { number, kind, text } of lines) {
    if (kind === 'heading') section = text;
    const marker = kind === 'code' ? undefined : markers.find((candidate) => text.includes(candidate));
    if (marker === undefined) continue;
    const description = `The placeholder "${marker}" is still there.`;
    const fix = 'Write what it stands for, or remove it.';
    yield violation('placeholder_text', number, { section, marker, description, fix });
  }
}

/** Git's markers are sound Markdown, so both sides of a conflict would pass, and be published. */
export function* checkConflicts({ source, lines }: Outline): Iterable<Violation> {
  const end = source.findLastIndex((line) => line.startsWith('>>>>>>> '));
  if (end < 0) return;
  const code = new Set(lines.filter(({ kind }) => kind === 'code').map(({ number }) => number));
  const start = source.findIndex((line, at) => at < end && line.startsWith('<<<<<<< ') && !code.has(at + 1));
  if (start < 0) return;
  const fix = 'Resolve it, and remove its markers. An example of one belongs in a code fence.';
  yield violation('merge_conflict', start + 1, { description: 'A merge conflict is unresolved.', fix });
}

function textOf({ offset }: Outline, source: string[]): string {
  // Each line of the front matter is blank.
  return `${source.join('\n')}\n`.slice(offset);
}

/** Code is searched too, but what looks like a heading there is indented, out of the reach of `^##`. */
function searchable({ source, lines }: Outline): string[] {
  const lookalikes = lines.filter(({ kind, text }) => kind === 'code' && /^#{1,6}\s/.test(text));
  const copy = lookalikes.length ? [...source] : source;
  for (const { number, text } of lookalikes) copy[number - 1] = `    ${text}`;
  return copy;
}

/** Gives `^## Goal$` a second chance at a heading that is underlined, numbered or emphasised. */
function withPlainHeadings(outline: Outline): string[] {
  const source = [...searchable(outline)];
  for (const { number, first, depth, text } of outline.sections) {
    const plain = `${'#'.repeat(depth)} ${bareTitle(text)}`;
    if (source[number - 1] !== plain) source.fill('', number, first - 1)[number - 1] = plain;
  }
  return source;
}

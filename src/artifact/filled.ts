import type { ArtifactTypeDefinition } from '../generated/artifact.js';
import type { Line, Outline, Section } from './outline.js';
import { findSections, isContent, linesOf, missingSection } from './section.js';
import { quote, substance } from './text.js';
import { sectionRules } from './type.js';
import { violation, type Level, type Violation } from './violation.js';

/** The required sections are there and say something that the template did not; under the rule, no other is empty. */
export function* checkSections(
  outline: Outline,
  template: Outline,
  definition: ArtifactTypeDefinition,
): Iterable<Violation> {
  const rules = sectionRules(definition);
  const names = rules.map(({ name }) => name);
  const isEmpty = (section: Section) => !linesOf(outline, section).some(isContent);
  const reported = new Set<Section>();

  for (const { name, level } of rules) {
    const sections = findSections(outline, name);
    const [first] = sections;
    if (!first) {
      yield missingSection(outline, name, level, names);
      continue;
    }
    const given = findSections(template, name).flatMap((section) => linesOf(template, section));
    const wording = wordingOf(given.filter(isContent));
    if (!sections.every((section) => saysOnly(wording, linesOf(outline, section), isContent))) continue;
    if (level === 'error') reported.add(first);
    yield isEmpty(first)
      ? emptySection(first, name, level)
      : violation('placeholder_text', first.line, {
          level,
          section: name,
          description: `"${name}" is as the template had it.`,
          fix: `Replace the template's text under "${name}" with your own.`,
        });
  }

  if (!definition.validation?.forbid_empty_sections) return;
  for (const section of outline.sections) {
    if (!reported.has(section) && isEmpty(section)) yield emptySection(section, section.title, 'error');
  }
}

interface Written {
  fields: Record<string, unknown>;
  outline: Outline;
}

/** For a type without required sections, which nothing else would keep from passing unwritten. */
export function* checkWritten({ fields, outline }: Written, template: Written): Iterable<Violation> {
  const holds = (given: Written['fields'], lines: Line[]) =>
    JSON.stringify(fields) === JSON.stringify(given) && saysOnly(wordingOf(lines), outline.lines, () => true);
  if (holds({}, [])) {
    yield violation('empty_artifact', 1, { description: 'The file says nothing.', fix: 'Write the artifact.' });
  } else if (holds(template.fields, template.outline.lines)) {
    const description = 'The file is as the template had it.';
    yield violation('placeholder_text', 1, { description, fix: "Replace the template's text with your own." });
  }
}

function emptySection({ line }: Section, section: string, level: Level): Violation {
  const description = `${quote(section)} is empty.`;
  return violation('empty_section', line, { level, section, description, fix: 'Write under it, outside comments.' });
}

function wordingOf(lines: Line[]): string {
  return lines.map(({ text }) => substance(text)).join('');
}

/** Whether the lines that count say exactly `wording`, or nothing. It stops at the first difference. */
function saysOnly(wording: string, lines: Line[], counts: (line: Line) => boolean): boolean {
  let at = 0;
  for (const line of lines) {
    const said = counts(line) ? substance(line.text) : '';
    if (!wording.startsWith(said, at)) return false;
    at += said.length;
  }
  return at === 0 || at === wording.length;
}

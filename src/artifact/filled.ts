import type { ArtifactTypeDefinition } from '../generated/artifact.js';
import type { FrontMatter } from './front-matter.js';
import type { Line, Outline, Section } from './outline.js';
import { findSections, isContent, linesOf, missingSection } from './section.js';
import type { Template } from './template.js';
import { quote, substance } from './text.js';
import { sectionRules } from './type.js';
import { violation, type Level, type Violation } from './violation.js';

/** The required sections are there and say something that the template did not; under the rule, no other is empty. */
export function* checkSections(
  outline: Outline,
  template: Template,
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
    const given = (blank: Outline) =>
      findSections(blank, name)
        .flatMap((section) => linesOf(blank, section))
        .filter(isContent);
    if (!sections.every((section) => isUnwritten(linesOf(outline, section).filter(isContent), template, given)))
      continue;
    if (level === 'error') reported.add(first);
    yield isEmpty(first)
      ? emptySection(first, name, level)
      : violation('placeholder_text', first.number, {
          level,
          section: name,
          description: `"${name}" is as the template had it.`,
          fix: `Replace the template's text under "${name}" with your own.`,
        });
  }

  if (!definition.validation?.forbid_empty_sections) return;
  for (const section of outline.sections) {
    if (!reported.has(section) && isEmpty(section)) yield emptySection(section, section.text, 'error');
  }
}

/** For a type without required sections, which nothing else would keep from passing unwritten. */
export function* checkWritten({ fields }: FrontMatter, { lines }: Outline, template: Template): Iterable<Violation> {
  const holds = (given: FrontMatter['fields']) => JSON.stringify(fields) === JSON.stringify(given);
  if (holds({}) && lines.every(({ text }) => substance(text) === '')) {
    yield violation('empty_artifact', 1, { description: 'The file says nothing.', fix: 'Write the artifact.' });
  } else if (isUnwritten(lines, template, (blank) => blank.lines) && holds(template.front.fields)) {
    const description = 'The file is as the template had it.';
    yield violation('placeholder_text', 1, { description, fix: "Replace the template's text with your own." });
  }
}

function emptySection({ number }: Section, section: string, level: Level): Violation {
  const description = `${quote(section)} is empty.`;
  return violation('empty_section', number, { level, section, description, fix: 'Write under it, outside comments.' });
}

/** Tells whether some lines say nothing, or exactly what the `given` lines of the template say. */
function isUnwritten(lines: Line[], template: Template, given: (blank: Outline) => Line[]): boolean {
  const wordingOf = (some: Line[]) => some.map(({ text }) => substance(text)).join('');
  return (
    lines.every(({ text }) => template.mayHold(text)) &&
    ['', wordingOf(given(template.outline))].includes(wordingOf(lines))
  );
}

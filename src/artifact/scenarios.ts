import type { ArtifactTypeDefinition } from '../generated/artifact.js';
import type { Line, Outline, Section } from './outline.js';
import { bareTitle, linesOf } from './section.js';
import { quote, withoutLeadingMarks } from './text.js';
import { violation, type Violation } from './violation.js';

const isRequirement = ({ depth, text }: Section) => depth === 3 && /^requirement\b/i.test(bareTitle(text));
const isScenario = ({ depth, text }: Section) => depth === 4 && /^scenario\b/i.test(bareTitle(text));

const clauses = { WHEN: /^[-+*>\s]*when(?![a-z\d])/i, THEN: /^[-+*>\s]*then(?![a-z\d])/i };

export function* checkScenarios(outline: Outline, { validation }: ArtifactTypeDefinition): Iterable<Violation> {
  if (!validation?.require_scenarios) return;
  const scenarios = new Set<Line>(outline.sections.filter(isScenario));
  for (const section of outline.sections.filter(isRequirement)) {
    if (linesOf(outline, section).some((line) => scenarios.has(line))) continue;
    yield violation('requirement_without_scenario', section.number, {
      requirement: section.text,
      description: `${quote(section.text)} has no scenario.`,
      fix: 'Add "#### Scenario: <name>" under it.',
    });
  }
}

export function* checkClauses(outline: Outline, { validation }: ArtifactTypeDefinition): Iterable<Violation> {
  if (!validation?.require_when_then) return;
  for (const section of outline.sections.filter(isScenario)) {
    const lines = linesOf(outline, section);
    for (const [missing, clause] of Object.entries(clauses)) {
      if (lines.some(({ text }) => clause.test(withoutLeadingMarks(text)))) continue;
      yield violation('scenario_missing_clause', section.number, {
        scenario: section.text,
        missing,
        description: `${quote(section.text)} has no line that starts with ${missing}.`,
        fix: `Add "- ${missing} ..." under it, on a line of its own.`,
      });
    }
  }
}

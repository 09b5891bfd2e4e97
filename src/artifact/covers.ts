import type { ArtifactTypeDefinition, CoverageRule } from '../generated/artifact.js';
import { readEntries, type Entry } from './entries.js';
import { readFrontMatter } from './front-matter.js';
import { readOutcome } from './outcome.js';
import { readOutline, type Line, type Outline } from './outline.js';
import { findSections, linesOf, missingSection } from './section.js';
import { quote } from './text.js';
import { coverageRules, sectionRules } from './type.js';
import { violation, type Violation } from './violation.js';

export function* checkCoverage(
  outline: Outline,
  definition: ArtifactTypeDefinition,
  earlier: Record<string, string | undefined>,
  fields: Record<string, unknown>,
): Iterable<Violation> {
  const demands = coverageRules(definition).flatMap((rule) => {
    const text = Object.hasOwn(earlier, rule.artifact) ? earlier[rule.artifact] : undefined;
    if (text === undefined) return [];
    const entries = readEntries(scope(readOutline(readFrontMatter(text)), rule.section), rule.ids);
    return [{ rule, listed: new Set(entries.map(({ id }) => id)) }];
  });
  // Two rules may share a section, and neither must take the other's entries for unknown ones.
  const known = new Set(demands.flatMap(({ listed }) => [...listed]));
  const required = sectionRules(definition).filter(({ level }) => level === 'error');

  for (const { rule, listed } of demands) {
    const { artifact } = rule;
    const origin = rule.section ? `"${rule.section}" of ${artifact}` : artifact;
    const [section] = rule.in ? findSections(outline, rule.in) : [];
    if (listed.size === 0) {
      const description = `No ids are listed in ${origin}, so coverage is unchecked.`;
      const fix = `If there should be some, start each item in ${origin} with its id.`;
      yield violation('nothing_to_cover', section?.number ?? 1, { level: 'warning', artifact, description, fix });
    } else if (rule.in && !section) {
      if (!required.some(({ name }) => name === rule.in)) yield missingSection(outline, rule.in, 'error');
      continue;
    }

    const seen = new Map<string, number>();
    for (const entry of readEntries(scope(outline, rule.in), rule.ids)) {
      const { id, line } = entry;
      const first = seen.get(id);
      if (!known.has(id)) {
        const fix = 'Correct the id or remove the entry. If it is no id, start the line with another word.';
        yield violation('unknown_id', line, { artifact, id, description: `${id} is not listed in ${origin}.`, fix });
      } else if (first !== undefined) {
        const description = `${id} already has an entry, at line ${first}.`;
        yield violation('duplicate_id', line, { artifact, id, description, fix: 'Merge the two entries.' });
      } else if (listed.has(id)) {
        seen.set(id, line);
        yield* checkOutcome(entry, rule, fields);
      }
    }
    for (const id of listed) {
      if (seen.has(id)) continue;
      yield violation('uncovered_id', section?.number ?? outline.source.length, {
        artifact,
        id,
        description: `${id}, from ${origin}, has no entry.`,
        fix: `Add ${formOf(id, rule)}${rule.in ? ` under "${rule.in}"` : ''}.`,
      });
    }
  }
}

function* checkOutcome(
  { id, line, text }: Entry,
  rule: CoverageRule,
  fields: Record<string, unknown>,
): Iterable<Violation> {
  const { artifact, outcomes, needs_reason } = rule;
  if (!outcomes) return;
  const outcome = readOutcome(text, outcomes);
  if ('instead' in outcome) {
    const said = outcome.instead ? `says ${quote(outcome.instead)}, and needs` : 'needs';
    const description = `${id} ${said} exactly one of: ${outcomes.join(', ')}.`;
    yield violation('invalid_outcome', line, { artifact, id, description, fix: `Write ${formOf(id, rule)}.` });
    return;
  }
  if (!outcome.hasReason && needs_reason?.includes(outcome.allowed)) {
    const description = `${id} is ${outcome.allowed} without a reason.`;
    const fix = `Write "- ${id}: ${outcome.allowed} - <reason>".`;
    yield violation('missing_reason', line, { artifact, id, description, fix });
  }
  // Gates read the front matter, so it must not say better than the entries do.
  for (const [field, values] of Object.entries(rule.needs_front_matter?.[outcome.allowed] ?? {})) {
    if (values.map(String).includes(String(fields[field]).trim())) continue;
    const description = `${id} is ${outcome.allowed}, so "${field}" must be ${values.join(' or ')}.`;
    const fix = `Set "${field}: ${String(values[0])}" in the front matter.`;
    yield violation('contradicted_field', line, { artifact, id, field, description, fix });
  }
}

function formOf(id: string, { outcomes }: CoverageRule): string {
  return `"- ${id}: ${outcomes ? `<${outcomes.join(' or ')}>` : '...'}"`;
}

function scope(outline: Outline, name: string | undefined): Line[] {
  return name === undefined ? outline.lines : findSections(outline, name).flatMap((part) => linesOf(outline, part));
}

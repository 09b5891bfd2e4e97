import type { ArtifactTypeDefinition, CoverageRule } from '../generated/artifact.js';
import type { Level } from './violation.js';

export interface ArtifactType {
  definition: ArtifactTypeDefinition;
  template: string;
}

export interface SectionRule {
  name: string;
  level: Level;
}

export interface PatternRule {
  pattern: string;
  type: 'regex' | 'substring';
  level: Level;
  description?: string;
}

/** A top-level key of the front matter, with the part of its schema that can be put into a few words. */
export interface FieldRule {
  key: string;
  required: boolean;
  types: string[];
  values: unknown[] | undefined;
  hasDefault: boolean;
}

interface FieldSchema {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
}

const PLACEHOLDERS = ['TODO', 'TBD', 'FIXME', 'XXX', '<...>'];

export function fieldRules({ front_matter }: ArtifactTypeDefinition): FieldRule[] {
  const { required = [], properties = {} } = (front_matter ?? {}) as {
    required?: string[];
    properties?: Record<string, FieldSchema>;
  };
  return [...new Set([...required, ...Object.keys(properties)])].map((key) => {
    const schema = properties[key] ?? {};
    return {
      key,
      required: required.includes(key),
      types: [schema.type ?? []].flat(),
      values: schema.const === undefined ? schema.enum : [schema.const],
      hasDefault: schema.default !== undefined,
    };
  });
}

export function sectionRules({ validation }: ArtifactTypeDefinition): SectionRule[] {
  return (validation?.required_sections ?? []).map((rule) => ({
    level: 'error',
    ...(typeof rule === 'string' ? { name: rule } : rule),
  }));
}

export function patternRules({ validation }: ArtifactTypeDefinition): PatternRule[] {
  return (validation?.required_patterns ?? []).map((rule) => ({
    type: 'regex',
    level: 'error',
    ...(typeof rule === 'string' ? { pattern: rule } : rule),
  }));
}

export function forbiddenMarkers({ validation }: ArtifactTypeDefinition): string[] {
  const rule = validation?.forbid_placeholders;
  return rule === true ? PLACEHOLDERS : rule || [];
}

export function coverageRules({ validation }: ArtifactTypeDefinition): CoverageRule[] {
  return [validation?.covers ?? []].flat();
}

/** The keys of the earlier artifacts whose text validation needs. */
export function coveredArtifacts({ definition }: ArtifactType): string[] {
  return [...new Set(coverageRules(definition).map(({ artifact }) => artifact))];
}

/** The sections without which an artifact is invalid. */
export function requiredSections({ definition }: ArtifactType): string[] {
  return sectionRules(definition).flatMap(({ name, level }) => (level === 'error' ? [name] : []));
}

/** What makes an artifact valid, in as few bytes as will do: an agent is sent this with every bundle. */
export function describeRules(type: ArtifactType): string[] {
  const { definition } = type;
  const { validation = {} } = definition;
  const fields = fieldRules(definition);
  const completion = Object.entries(validation.completion_front_matter ?? {});
  const list = (lead: string, items: string[]) => (items.length ? `${lead}: ${items.join(', ')}.` : '');
  return [
    list('Front matter', fields.filter(({ required }) => required).map(describeField)),
    list('Optional keys', fields.filter(({ required }) => !required).map(describeField)),
    list(
      'To complete',
      completion.map(([key, value]) => `${key}=${[value].flat().join('|')}`),
    ),
    list('Fill', requiredSections(type)),
    ...patternRules(definition).flatMap((rule) => (rule.level === 'error' ? [describePattern(rule)] : [])),
    validation.require_scenarios ? 'Each ### Requirement needs a #### Scenario.' : '',
    validation.require_when_then ? 'Each Scenario needs WHEN and THEN lines.' : '',
    validation.forbid_empty_sections ? 'No empty sections.' : '',
    list('Never write', forbiddenMarkers(definition)),
    ...new Set(coverageRules(definition).flatMap((rule) => [describeCoverage(rule), ...describeConsequences(rule)])),
  ].filter(Boolean);
}

export function describeField({ key, types, values }: FieldRule): string {
  const allowed = (values?.map(String) ?? types).join('|');
  return allowed === '' || allowed === 'string' ? key : `${key} (${allowed})`;
}

export function describePattern({ pattern, type, description }: PatternRule): string {
  return description ?? (type === 'regex' ? `Match /${pattern}/.` : `Include "${pattern}".`);
}

function describeConsequences({ needs_front_matter = {} }: CoverageRule): string[] {
  return Object.entries(needs_front_matter).flatMap(([outcome, fields]) =>
    Object.entries(fields).map(([key, values]) => `If any is ${outcome}: ${key}=${values.join('|')}.`),
  );
}

function describeCoverage({ artifact, section, in: place, outcomes, needs_reason = [] }: CoverageRule): string {
  const entry = outcomes ? `- <id>: ${outcomes.join('|')}` : '- <id>: ...';
  const reason = needs_reason.length
    ? `, and a reason after ${outcomes?.every((outcome) => needs_reason.includes(outcome)) ? 'it' : needs_reason.join('|')}`
    : '';
  return `One "${entry}"${place ? ` in ${place}` : ''} per id in ${artifact}${section ? `'s ${section}` : ''}${reason}.`;
}

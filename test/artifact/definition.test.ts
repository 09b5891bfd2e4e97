import { describe, expect, it } from 'vitest';
import { checkArtifactType } from '../../src/artifact/definition.js';
import { coveredArtifacts, describeRules, requiredSections } from '../../src/artifact/type.js';
import { validate } from '../../src/generated/artifact-validator.js';
import { readDocument } from '../../src/workflow/schema.js';
import { faults, typeWith } from './fixtures.js';

function problems(yaml: string): string[] {
  const { value, problems, place } = readDocument(`id: note\n${yaml}`, 'artifact.yaml', validate);
  return (value ? checkArtifactType(value).map(place) : problems).map(({ line, message }) => `${line}: ${message}`);
}

describe('an artifact type', () => {
  it.each([
    ['validation:\n  required_section: [A]', /^3: .*Did you mean "required_sections"/],
    ['validation:\n  required_sections:\n    - { name: A, level: info }', /^4: .*error, warning/],
    ['validation:\n  covers:\n    artifact: a\n    outcome: [b]', /^5: .*Did you mean "outcomes"/],
    ['validation:\n  covers:\n    - outcomes: [b]', /^4: .*needs the key "artifact"/],
    ['validation:\n  covers:\n    artifact: a\n    ids: "["', /^5: Invalid regular expression/],
    ['validation:\n  covers:\n    - artifact: a\n      needs_reason: [b]', /^5: "b" is not one of/],
    ['validation:\n  required_patterns:\n    - ok\n    - "(a"', /^5: Invalid regular expression/],
    ['front_matter:\n  requird: [a]', /^3: .*Did you mean "required"/],
    ['front_matter:\n  required: a', /^3: .*must be a list/],
    ['front_matter:\n  properties:\n    a:\n      enumm: [b]', /^5: .*Did you mean "enum"/],
    ['front_matter:\n  properties:\n    a:\n      type: text', /^5: .*must be one of/],
    ['front_matter:\n  properties:\n    a: string', /^4: .*must be a map/],
    ['front_matter:\n  properties:\n    a: 5', /^4: .*must be a map/],
    ['front_matter:\n  properties:\n    a: { pattern: "(" }', /^2: .*Invalid regular expression/],
    ['front_matter:\n  $ref: other.json', /^2: .*can't resolve/],
    [
      'front_matter: { properties: { a: { enum: [done] } } }\nvalidation:\n  completion_front_matter: { a: don }',
      /^4: .*Did you mean "done"/,
    ],
  ])('is refused with the line and cause for %j', (yaml, message) => {
    expect(problems(yaml)).toEqual([expect.stringMatching(message)]);
  });

  it.each([
    'x-team: core',
    'validation: { required_patterns: ["(?m)^###", { pattern: "(", type: substring }] }',
    'front_matter: { x-note: a, properties: { requird: { type: [string, "null"] } } }',
  ])('may say %j', (yaml) => {
    expect(problems(yaml)).toEqual([]);
  });

  it('may have $schema, $defs and format in its front matter', () => {
    const type = typeWith({
      front_matter: {
        $schema: 'https://json-schema.org/draft/2020-12/schema',
        $defs: { day: { type: 'string', format: 'date' } },
        properties: { due: { $ref: '#/$defs/day' } },
      },
    });
    expect(checkArtifactType(type.definition)).toEqual([]);
    expect(faults('---\ndue: 2024-05-01\n---', type)).toEqual([]);
    expect(faults('---\ndue: [1]\n---', type)).toEqual(['front_matter_invalid@2']);
  });

  it('tells an agent the rules that can refuse its artifact', () => {
    const type = typeWith({
      front_matter: { required: ['size'], properties: { size: { enum: ['s', 'l'] }, hours: { type: 'integer' } } },
      validation: {
        required_sections: ['Goal', { name: 'Scope', level: 'warning' }],
        required_patterns: ['^Owner:'],
        forbid_placeholders: ['TBD'],
        completion_front_matter: { size: 's' },
        covers: { artifact: 'brief', in: 'Goal', outcomes: ['passed', 'excluded'], needs_reason: ['excluded'] },
      },
    });
    expect(describeRules(type)).toEqual([
      'Front matter: size (s|l).',
      'Optional keys: hours (integer).',
      'To complete: size=s.',
      'Fill: Goal.',
      'Match /^Owner:/.',
      'Never write: TBD.',
      'One "- <id>: passed|excluded" in Goal per id in brief, and a reason after excluded.',
    ]);
    expect(requiredSections(type)).toEqual(['Goal']);
    expect(coveredArtifacts(type)).toEqual(['brief']);
  });
});

import { describe, expect, it } from 'vitest';
import { validateArtifact } from '../../src/artifact/validate.js';
import { brief, faults, shipped, typeWith } from './fixtures.js';

describe('an unwritten artifact', () => {
  const free = typeWith({}, '# Notes\n\n<!-- Anything. -->\nWrite your\nnotes here.\n');

  it('is missing when there is no text', () => {
    expect(faults(undefined, free)).toEqual(['missing_artifact@1']);
  });

  it.each(['', '\uFEFF \r\n', '<!-- soon -->', '---\n---\n'])('is invalid for any type as %j', (text) => {
    expect(faults(text, free)).toEqual(['empty_artifact@1']);
    expect(faults(text, shipped('plan'))).toHaveLength(3);
  });

  it('is invalid as the untouched template of a type without required sections', () => {
    expect(faults(free.template, free)).toEqual(['placeholder_text@1']);
    expect(faults('# Notes\nWrite your notes here.', free)).toEqual(['placeholder_text@1']);
    expect(faults('# Notes\nThe cache is stale.', free)).toEqual([]);
  });

  it('may be front matter alone', () => {
    expect(faults('---\nsize: small\n---\n', free)).toEqual([]);
  });
});

describe('required patterns', () => {
  const needing = (...required_patterns: (string | { pattern: string; type: 'substring' })[]) =>
    typeWith({ validation: { required_patterns } });

  it('match at any line, in code too, as a regular expression or a substring', () => {
    const type = needing('(?m)^Owner: .+^```mermaid$', { pattern: 'a+(', type: 'substring' });
    expect(faults('Intro\r\nOwner: me\r\n```mermaid\r\na+(\r\n```', type)).toEqual([]);
  });

  it.each(['Text\n<!--\nOwner: me\n-->', 'Text <!-- Owner: me -->', '---\nOwner: me\n---\nText'])(
    'are not satisfied by %j',
    (text) => {
      expect(validateArtifact(text, needing('Owner: ')).violations).toMatchObject([
        { type: 'missing_pattern', pattern: 'Owner: ', pattern_type: 'regex' },
      ]);
    },
  );

  it('see a heading however it is written', () => {
    expect(faults('**Goal:**\n---\nText', needing('^## Goal$'))).toEqual([]);
  });

  it('give limit_exceeded when they run away', () => {
    expect(() => faults(`${'a'.repeat(60)}!`, needing('^(a+)+$'))).toThrow(
      expect.objectContaining({ code: 'limit_exceeded' }),
    );
  });
});

describe('other rules', () => {
  it('list warnings after errors, as warnings', () => {
    const type = typeWith({
      validation: {
        required_sections: [{ name: 'Scope', level: 'warning' }, 'Goal'],
        required_patterns: [{ pattern: 'x', level: 'warning' }],
      },
    });
    const levels = validateArtifact('## Scope\n## Goal', type).violations.map(({ level }) => level);
    expect(levels).toEqual(['error', 'warning', 'warning']);
  });

  it('forbid empty sections, counting the text under subheadings', () => {
    const type = typeWith({ validation: { forbid_empty_sections: true, required_sections: ['C'] } });
    expect(faults('# A\n## B\nText\n## C\n## D\n<!-- no -->', type)).toEqual(['empty_section@4', 'empty_section@5']);
  });

  it('forbid placeholders outside code blocks and comments', () => {
    const text = '## Plan\n```\nTODO\n```\n<!-- TBD -->\nFirst\nFIXME later\n\nLATER';
    expect(validateArtifact(text, typeWith({ validation: { forbid_placeholders: true } })).violations).toMatchObject([
      { type: 'placeholder_text', section: 'Plan', marker: 'FIXME', line: 7 },
    ]);
    expect(faults(text, typeWith({ validation: { forbid_placeholders: ['LATER'] } }))).toEqual(['placeholder_text@9']);
  });

  it('want a scenario under each requirement', () => {
    const text = brief.replace('### Requirement: Export', '### Requirement: Import\n\n$&');
    expect(faults(text, shipped('brief'))).toEqual(['requirement_without_scenario@16']);
  });

  it('want both clauses in each scenario', () => {
    expect(validateArtifact(brief.replace('- THEN', '- Thenceforth'), shipped('brief')).violations).toMatchObject([
      { type: 'scenario_missing_clause', scenario: 'Scenario: A month with orders', missing: 'THEN', line: 18 },
    ]);
  });
});

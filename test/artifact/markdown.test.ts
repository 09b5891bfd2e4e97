import { describe, expect, it } from 'vitest';
import { validateArtifact } from '../../src/artifact/validate.js';
import { brief, faults, shipped, typeWith } from './fixtures.js';

const type = shipped('brief');
const withHeading = (heading: string) => brief.replace('## Edge cases', heading);
const withText = (text: string) => brief.replace('A month without orders gives only the header.', text);

describe('a valid artifact', () => {
  it.each([
    ['CRLF', brief.replaceAll('\n', '\r\n')],
    ['CR', brief.replaceAll('\n', '\r')],
    ['a BOM', `\uFEFF${brief}`],
    ['blank lines before the front matter', `\n \n${brief}`],
    ['trailing spaces', brief.replaceAll('\n', '  \n')],
    ['no-break spaces', brief.replaceAll(' ', '\u00a0')],
    ['no blank lines', brief.replaceAll('\n\n', '\n')],
    ['no last newline', brief.trimEnd()],
    ['setext headings', brief.replace(/^## (.*)/gm, '$1\n---')],
    ['a rule right under a sentence', withText('Nothing is special.\n---')],
    ['bold clauses', brief.replace(/- (WHEN|THEN)/g, '> **$1**')],
    ['clauses in a fence', brief.replace(/- WHEN(.*)\n- THEN(.*)/, '```gherkin\nWhen$1\nThen$2\n```')],
    ['a numbered, bold requirement', brief.replace('### Requirement:', '### 1. **requirement:**')],
  ])('stays valid with %s', (_, text) => {
    const { violations, fields } = validateArtifact(text, type);
    expect(violations).toEqual([]);
    expect(fields).toEqual({ status: 'draft', summary: 'Export orders as CSV' });
  });

  it('gives its body with LF endings', () => {
    expect(validateArtifact('---\r\na: 1\r\n--- \r\nOne\r\nTwo\r\n', typeWith({})).body).toBe('One\nTwo\n');
  });
});

describe('a heading', () => {
  it.each([
    '## Edge Cases',
    '# EDGE  CASES',
    '## Edge cases ##',
    'Edge cases\n===',
    '## 4. Edge cases',
    '## 2.3 Edge cases',
    '## IV. Edge cases',
    '## (4) Edge cases',
    '## **Edge cases:**',
    '## _Edge_ `cases`',
    '## ⚠️ Edge cases',
    '## 4️⃣ Edge cases',
    '## 4. 🧪 Edge cases',
    '## [Edge cases](#edge)',
    '## Edge&nbsp;cases',
    '## Edge cases {#edge}',
    '## <a name="edge"></a>Edge cases <!-- keep -->',
  ])('counts when written as %j', (heading) => {
    expect(faults(withHeading(heading), type)).toEqual([]);
  });

  it.each([
    '```\n## Edge cases\n```',
    '~~~md\n## Edge cases\n~~~',
    '<!--\n\n## Edge cases\n\n-->',
    'Code:\n\n    ## Edge cases',
    '> ## Edge cases',
    '**Edge cases**',
    '##Edge cases',
  ])('does not count when written as %j', (heading) => {
    expect(validateArtifact(withHeading(heading), type).violations).toMatchObject([
      { type: 'missing_section', section: 'Edge cases' },
    ]);
  });

  it('matches whether its accents are composed or not, in any script', () => {
    const french = typeWith({ validation: { required_sections: ['Résumé', 'Цель', '目标'] } });
    expect(faults('## RÉSUMÉ\nOui\n## цель\nДа\n## 目标：\n是'.normalize('NFD'), french)).toEqual([]);
  });

  it('keeps a number that is part of the required name', () => {
    const years = typeWith({ validation: { required_sections: ['2025 goals'] } });
    expect(faults('## 1. 2025 goals\nGrow', years)).toEqual([]);
    expect(faults('## 2024 goals\nGrow', years)).toEqual(['missing_section@1']);
  });

  it.each([
    ['## Edge case', 'Rename the heading "Edge case" to "Edge cases".'],
    ['## Edge cases and limits', 'Rename the heading "Edge cases and limits"'],
    ['**Edge cases**', 'Line 23 is no heading.'],
  ])('that nearly fits, as %j does, is named in the fix', (heading, fix) => {
    expect(validateArtifact(withHeading(heading), type).violations).toMatchObject([
      { line: 23, fix: expect.stringContaining(fix) },
    ]);
  });

  it('in a fence satisfies no pattern either', () => {
    const fenced = brief.replace(/### Requirement[^]*each order/, '```\n$&\n```');
    expect(validateArtifact(fenced, type).violations).toMatchObject([{ type: 'missing_pattern' }]);
  });
});

describe('a required section', () => {
  it.each([
    '',
    '<!-- later -->',
    '-\n- [ ]\n1.',
    '- <!-- a\n  b -->',
    '...',
    '```\n```',
    '| a | b |\n|-|-|',
    '### Sub',
  ])('is empty with only %j under it', (text) => expect(faults(withText(text), type)).toEqual(['empty_section@23']));

  it.each(['None', '### Sub\nText', '<!-- a --> Text', '`<!-- a -->`', '```\ncode\n```', '| a |\n|-|\n| 1 |', '✅'])(
    'is filled with %j under it',
    (text) => expect(faults(withText(text), type)).toEqual([]),
  );

  const guided = typeWith(
    { validation: { required_sections: ['Goal'] } },
    '## Goal\n\n<!-- Be brief. -->\nSay what the work\nis for.\n\n- [ ] First step\n',
  );

  it.each([
    guided.template,
    '## Goal\nSay what the work is for.\n* [ ] First step',
    '## Goal\nSay what\nthe work is for.\n- [x] First step',
  ])('is unfilled while it says what the template said: %j', (text) => {
    expect(faults(text, guided)).toEqual(['placeholder_text@1']);
  });

  it('is filled once it says more', () => {
    expect(faults(`${guided.template}- [ ] Ship it\n`, guided)).toEqual([]);
  });

  it('is not filled by a namesake inside another section', () => {
    expect(faults('## Goal\n## Parts\n### Goal\nText', guided)).toEqual(['empty_section@1']);
  });
});

describe('a large artifact', () => {
  it('is read with 100,000 headings, and reports at most 100 violations', () => {
    const strict = typeWith({ validation: { forbid_empty_sections: true } });
    expect(faults('## *Part*\n'.repeat(100_000), strict)).toHaveLength(100);
  });

  it('is read with ten megabytes of lists', () => {
    expect(faults(withText('- An item of a list\n  - and one inside it\n\n'.repeat(230_000)), type)).toEqual([]);
  });
});

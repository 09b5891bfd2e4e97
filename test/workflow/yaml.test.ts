import { describe, expect, it } from 'vitest';
import { parseYaml } from '../../src/workflow/yaml.js';

describe('YAML as people write it', () => {
  it.each([
    '---\na: 1\n---\n',
    'a: 1\n...\n',
    '\u200ba: 1',
    '\uFEFF---\r\na: 1\r\n---\r\n# End\r\n',
    '%YAML 1.2\n---\na: 1',
  ])('is one document in %j', (text) => {
    expect(parseYaml(text)).toMatchObject({ value: { a: 1 }, problems: [] });
  });

  it('may share one anchor among hundreds of steps', () => {
    const { value } = parseYaml(`- &usual { a: 1 }\n${'- { <<: *usual, b: 2 }\n'.repeat(500)}`);
    expect(value).toEqual([{ a: 1 }, ...Array.from({ length: 500 }, () => ({ a: 1, b: 2 }))]);
  });

  it.each([
    ['a: 1\n---\nb: 2\n', 2, 'A second document'],
    ['a: 1\nwrites:\n  - *.md\n', 3, 'needs quotes'],
    ['a: 1\nb: &b [*b]\n', 2, 'inside the value'],
    ['b: 2\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n', 2, 'merge conflict'],
    ['Here it is:\n\n```yaml\na: 1\n```\n', 3, 'Markdown fence'],
  ])('is refused as %j, at line %i', (text, line, words) => {
    expect(parseYaml(text).problems).toMatchObject([{ line, message: expect.stringContaining(words) }]);
  });
});

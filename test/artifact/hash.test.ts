import { describe, expect, it } from 'vitest';
import { hashArtifact } from '../../src/artifact/hash.js';

describe("an artifact's hash", () => {
  it('ignores line endings, a BOM and whitespace at the end', () => {
    expect(hashArtifact('\uFEFFOne\r\nTwo \r\n\r\n')).toBe(hashArtifact('One\nTwo'));
  });

  it.each(['- ', '* ', '+   ', '12. ', '3) ', '\t- ', '> - ', '> > 1. - '])('ignores a tick after %j', (mark) => {
    expect(hashArtifact(`Plan\n${mark}[x] One\n${mark}[X]`)).toBe(hashArtifact(`Plan\n${mark}[ ] One\n${mark}[ ]`));
  });

  it.each([
    ['- [ ] One', '- [ ] Two'],
    ['- [ ] One', '- One'],
    ['- a[x] b', '- a[ ] b'],
    ['- [x](link)', '- [ ](link)'],
    ['a - [x] b', 'a - [ ] b'],
  ])('tells %j from %j', (one, other) => {
    expect(hashArtifact(one)).not.toBe(hashArtifact(other));
  });
});

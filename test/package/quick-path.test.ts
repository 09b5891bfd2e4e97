import path from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import * as quick from '../../scripts/quick-path.js';

const anyPath = fc
  .array(fc.constantFrom('/', '/', '/a', '/b', 'a', '.', '..', '.c', '\n'), { maxLength: 5 })
  .map((parts) => parts.join(''));

it("gives what Node's path functions give", async () => {
  await fc.assert(
    fc.property(fc.array(anyPath, { maxLength: 3 }), anyPath, anyPath, (parts, from, rest) => {
      expect(quick.join(...parts)).toBe(path.join(...parts));
      expect(quick.resolve(...parts)).toBe(path.resolve(...parts));
      for (const to of [from + rest, rest]) expect(quick.relative(from, to)).toBe(path.relative(from, to));
    }),
    { seed: 1, numRuns: 20_000 },
  );
});

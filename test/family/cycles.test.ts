import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cyclesIn, entangled } from '../../src/operations/engine/dependencies.js';

test('every dependency that closes a cycle is among the entangled tasks', async () => {
  const id = fc.integer({ min: 0, max: 7 }).map(String);
  const links = fc.record({ parent_id: fc.option(id, { freq: 2 }), blocked_by: fc.array(id, { maxLength: 2 }) });
  const property = fc.property(fc.array(links, { maxLength: 8 }), (drawn) => {
    const rows = drawn.map((row, at) => ({ id: String(at), ...row }));
    const cycleThrough = cyclesIn(rows);
    const closing = rows.flatMap((row) => row.blocked_by.filter((other) => cycleThrough(row.id, other)));
    expect([...entangled(rows)]).toEqual(expect.arrayContaining(closing));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('the chains that lead to a cycle and from it are not entangled', () => {
  const rows = Object.entries({ a: 'b', b: 'c', c: 'd', d: 'ce', e: 'f', f: '' }).map(([id, others]) => ({
    id,
    parent_id: null,
    blocked_by: [...others],
  }));
  expect([...entangled(rows)].sort()).toEqual(['c', 'd']);
});

import { createHash } from 'node:crypto';

/** The items in an order that depends only on the seed. */
export function shuffled<T>(items: readonly T[], seed: number): T[] {
  return items
    .map((item, position) => ({ item, key: createHash('sha256').update(`${seed}:${position}`).digest() }))
    .sort((a, b) => a.key.compare(b.key))
    .map(({ item }) => item);
}

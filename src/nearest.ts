import { distance } from 'fastest-levenshtein';

/** The known name that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const name of known) {
    const cost = distance(word.toLowerCase(), name.toLowerCase());
    if (cost < least && cost < name.length) [best, least] = [name, cost];
  }
  return best;
}

/** A sentence that suggests the nearest name, or lists the names when none is close. */
export function suggest(word: string, known: Iterable<string>): string {
  const names = [...known];
  const match = nearest(word, names);
  if (match) return `Did you mean "${match}"?`;
  if (names.length === 0) return 'There are none.';
  return `Known: ${names.slice(0, 30).join(', ')}${names.length > 30 ? ', …' : ''}.`;
}

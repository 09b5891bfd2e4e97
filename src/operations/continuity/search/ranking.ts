import { type IndexFile, WEIGHTS } from './index-file.js';
import type { Changes } from './refresh.js';
import type { Sought } from './words.js';

/** A task, or a file outside tasks, that has every word of the query. */
export interface Match {
  owner: number;
  score: number;
  /** Its files that have any of the words, the best first. */
  files: () => number[];
}

/** Each entry's weight for one word, or 0. */
function weightsOf({ terms, prefixShare }: Sought, index: IndexFile, changes: Changes): Float32Array {
  const { length } = index.catalogue.paths;
  return terms
    .map((sought) => {
      const weights = new Float32Array(length);
      const take = (term: string, postings: Uint32Array | number[], without: Set<number>) => {
        const share = term === sought ? 1 : prefixShare;
        for (const posting of share ? postings : []) {
          const at = Math.floor(posting / WEIGHTS);
          if (!without.has(at)) weights[at] = Math.max(weights[at] ?? 0, (posting % WEIGHTS) * share);
        }
      };
      for (const [term, postings] of index.startingWith(sought)) take(term, postings, changes.outdated);
      for (const [term, postings] of changes.postings) if (term.startsWith(sought)) take(term, postings, changes.gone);
      return weights;
    })
    .reduce((least, weights) => least.map((weight, at) => Math.min(weight, weights[at] ?? 0)));
}

/** The best first. The words may lie in different files of one task, and a rare word counts for more. */
export function rank(sought: Sought[], index: IndexFile, changes: Changes): Match[] {
  const { owners, paths } = index.catalogue;
  const fileScores = new Float32Array(owners.length);
  let scores: Map<number, number> | undefined;
  for (const word of sought) {
    const weights = weightsOf(word, index, changes);
    const best = new Map<number, number>();
    for (let at = 0; at < weights.length; at++) {
      const weight = weights[at] ?? 0;
      if (weight === 0) continue;
      const owner = owners[at] ?? at;
      best.set(owner, Math.max(best.get(owner) ?? 0, weight));
      // A file that has more of the words makes the better snippet, whatever their weights.
      fileScores[at] = (fileScores[at] ?? 0) + WEIGHTS + weight;
    }
    const rarity = Math.log(1 + (owners.length - changes.gone.size) / best.size);
    const earlier = scores;
    scores = new Map();
    for (const [owner, weight] of best)
      if (!earlier || earlier.has(owner)) scores.set(owner, (earlier?.get(owner) ?? 0) + weight * rarity);
    if (scores.size === 0) break;
  }

  const files = new Map<number, number[]>();
  for (let at = 0; at < fileScores.length; at++) {
    const owner = owners[at] ?? at;
    if (fileScores[at] && scores?.has(owner)) files.getOrInsert(owner, []).push(at);
  }
  const byPath = (a: number, b: number) => ((paths[a] ?? '') < (paths[b] ?? '') ? -1 : 1);
  const byScore = (a: number, b: number) => (fileScores[b] ?? 0) - (fileScores[a] ?? 0) || byPath(a, b);
  return [...(scores ?? [])]
    .map(([owner, score]) => ({ owner, score, files: () => (files.get(owner) ?? []).sort(byScore) }))
    .sort((a, b) => b.score - a.score || byPath(a.owner, b.owner));
}

// Inputs that many operations share.
import { invalid } from './operation.js';

export const task = {
  type: 'string',
  about: "A task's id, or the start of it. The default is the current task.",
} as const;
export const step = { type: 'string', required: true, about: "A step's id." } as const;
export const cardStep = { type: 'string', about: "A step's id. The default is the step on the card." } as const;
export const artifact = { type: 'string', required: true, about: "An artifact's key, such as brief." } as const;
export const next = { type: 'boolean', about: 'Also start the next step, and return its bundle.' } as const;
export const page = {
  limit: { type: 'integer', min: 0, about: 'How many to return. The default is 50.' },
  all: { type: 'boolean', about: 'Return them all.' },
} as const;

export function pageOf<T>(items: T[], { limit = 50, all }: { limit?: number; all?: boolean }): T[] {
  return all ? items : items.slice(0, limit);
}

/** Reads values given as `name=value`. */
export function pairsOf(flag: string, values: string[] = []): Map<string, string> {
  const pairs = new Map<string, string>();
  for (const value of values) {
    const split = value.indexOf('=');
    if (split < 1) throw invalid(`--${flag} takes name=value, and got "${value}".`);
    const name = value.slice(0, split).trim();
    if (pairs.has(name)) throw invalid(`--${flag} names "${name}" twice.`);
    pairs.set(name, value.slice(split + 1).trim());
  }
  return pairs;
}

import { OwlError } from '../../errors.js';
import { validate } from '../../generated/handoff-validator.js';
import type { Handoff } from '../../generated/handoff.js';
import { parseJson } from '../../json.js';
import { limits } from '../../limits.js';
import { inside } from '../../project/containment.js';
import { namesIn, readText } from '../../project/files.js';
import type { Transaction } from '../../store/store.js';
import { HANDOFFS } from './handoff-folder.js';

export interface Saved {
  name: string;
  handoff: Handoff;
}

export const handoffPath = (folder: string, name: string) => inside(folder, `${HANDOFFS}/${name}.json`);

function readHandoff(folder: string, name: string): Handoff | undefined {
  try {
    const value = parseJson(readText(handoffPath(folder, name), limits.artifactBytes) ?? '');
    return validate(value) ? value : undefined;
  } catch (error) {
    if (error instanceof OwlError) return undefined;
    throw error;
  }
}

/** The handoffs in a task's folder, the newest first. One that cannot be read stops nothing. */
export function handoffsIn(folder: string): { saved: Saved[]; unreadable: string[] } {
  const all = namesIn(inside(folder, HANDOFFS))
    .filter((file) => /^[^.].*\.json$/.test(file))
    .map((file) => file.slice(0, -'.json'.length))
    .sort()
    .reverse()
    .map((name) => ({ name, handoff: readHandoff(folder, name) }));
  return {
    saved: all.filter((each): each is Saved => each.handoff !== undefined),
    unreadable: all.filter(({ handoff }) => !handoff).map(({ name }) => `${HANDOFFS}/${name}.json`),
  };
}

export function saveHandoff(transaction: Transaction, folder: string, { name, handoff }: Saved): void {
  transaction.write(handoffPath(folder, name), `${JSON.stringify(handoff, null, 2)}\n`);
}

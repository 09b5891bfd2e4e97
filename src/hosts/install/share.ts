import { extname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Entry, Share } from '../../generated/manifest.js';
import { hashText } from '../../hash.js';
import type { Settings } from '../host.js';
import { type Format, identityOf } from './format.js';
import { jsonFormat } from './json-format.js';
import { lineFormat } from './line-format.js';
import { tomlFormat } from './toml-format.js';

const formats: Record<string, Format> = { '.json': jsonFormat, '.jsonc': jsonFormat, '.toml': tomlFormat };

export const formatOf = (path: string) => formats[extname(path)] ?? lineFormat;

export const nameOf = ({ key, list, value }: Entry) => (key ?? list)?.join('.') ?? String(value);

export interface Merged {
  /** Undefined where the file is to go, or never to be. */
  text: string | undefined;
  share: Share | undefined;
  /** Why some entries were left as they are. */
  reasons: string[];
  /** Whether something of the user's is replaced. */
  overrides: boolean;
}

/** Brings Owl's entries in a file from those that are recorded to those that are wanted, and touches nothing else. */
export function merge(
  { path, start, entries: wanted }: Settings,
  present: string | undefined,
  record: Share | undefined,
  force: boolean,
): Merged {
  const format = formatOf(path);
  const blank = format === jsonFormat ? `${JSON.stringify(start ?? {}, null, 2)}\n` : '';
  const before: Share = present === undefined ? { entries: [], made: hashText(blank) } : (record ?? { entries: [] });
  const opened = { ...before.opened };
  const entries: Entry[] = [];
  const reasons = new Set<string>();
  let text = present ?? blank;
  let overrides = false;
  format.check(text, path);

  const pairs = new Map<string, { old?: Entry; next?: Entry }>();
  for (const old of before.entries) pairs.set(identityOf(old), { old });
  for (const next of wanted) pairs.set(identityOf(next), { ...pairs.get(identityOf(next)), next });
  for (const { old, next } of pairs.values()) {
    const entry = next ?? old;
    if (!entry) continue;
    const found = format.find(text, entry);
    // What the user had before Owl came is not recorded, so it is never taken out.
    if (next && found === 'present') {
      if (old) entries.push(next);
      continue;
    }
    const isIntact = old && (isDeepStrictEqual(old, entry) ? found : format.find(text, old)) === 'present';
    // An entry that the user took out stays out, except for the rules that git needs.
    const isFree = found === 'absent' && (!old || !next || format === lineFormat);
    if (found === 'blocked' || !(isIntact || isFree || force)) {
      const fate = found === 'absent' ? 'was taken out' : old ? 'was edited' : 'is set already';
      reasons.add(found === 'blocked' ? `its shape has no room for ${nameOf(entry)}` : `${nameOf(entry)} ${fate}`);
      if (old) entries.push(old);
      continue;
    }
    overrides ||= !isIntact && found === 'other';
    if (found !== 'absent') text = format.remove(text, entry, opened);
    if (!next) continue;
    text = format.add(text, next, opened);
    entries.push(next);
  }
  const { made } = before;
  return {
    text: entries.length === 0 && made === hashText(text) ? undefined : text,
    share: entries.length ? { entries, made, opened: Object.keys(opened).length ? opened : undefined } : undefined,
    reasons: [...reasons],
    overrides,
  };
}

import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, type TomlError } from 'smol-toml';
import type { Entry } from '../../generated/manifest.js';
import { valueAt } from '../../operations/setup/config-keys.js';
import { type Format, type Openings, unparsable } from './format.js';
import { appendLines, cutLines, linesOf } from './line-format.js';

const read = (text: string) => structuredClone(parse(text.replace(/^\uFEFF/, '')));

function readIfValid(text: string): object | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

function add(text: string, { key = [], value }: Entry, opened: Openings): string {
  const table = stringify(key.reduceRight((inner, name) => ({ [name]: inner }), value)).trim();
  return appendLines(text, text ? `\n${table}` : table, opened);
}

/** Takes out the table, from the blank line above its header to its last value. */
function remove(text: string, { key = [] }: Entry, opened: Openings): string {
  const lines = linesOf(text);
  const header = lines.findIndex((line) => line.trim().startsWith(`[${key.join('.')}]`));
  if (header < 0) return text;
  const next = lines.findIndex((line, at) => at > header && /^\s*\[/.test(line));
  const last = lines.slice(0, next < 0 ? undefined : next).findLastIndex((line) => !/^\s*(#|$)/.test(line));
  const from = lines[header - 1] === '' ? header - 1 : header;
  return cutLines(text, from, last + 1 - from, opened);
}

/** An entry is one table, at the end of the file. No library edits TOML and keeps its comments. */
export const tomlFormat: Format = {
  check(text, path) {
    try {
      read(text);
    } catch (error) {
      const { line, message } = error as TomlError;
      throw unparsable(path, line, message.split('\n')[0] ?? '');
    }
  },

  find(text, entry) {
    const key = entry.key ?? [];
    const value = valueAt(read(text), key);
    // Inline tables, dotted keys and subtables cannot be edited by lines, which a trial shows.
    const without = readIfValid(remove(text, entry, {}));
    if (!without || valueAt(without, key) !== undefined) return 'blocked';
    if (value !== undefined) return isDeepStrictEqual(value, entry.value) ? 'present' : 'other';
    return readIfValid(add(text, entry, {})) ? 'absent' : 'blocked';
  },

  add,
  remove,
};

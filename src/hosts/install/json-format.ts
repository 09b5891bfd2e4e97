import { isDeepStrictEqual } from 'node:util';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import type { Entry } from '../../generated/manifest.js';
import { type Format, identityOf, lineEndOf, type Openings, unparsable } from './format.js';

// The library's own `modify` reformats the lines around a change, so it could not be undone to the byte.

const treeOf = (text: string, errors: ParseError[] = []) =>
  parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true });

function nodeAt(text: string, path: string[]): Node | undefined {
  const tree = treeOf(text);
  return tree && findNodeAtLocation(tree, path);
}

const valueOf = (node: Node): unknown => structuredClone(getNodeValue(node));
const endOf = ({ offset, length }: Node) => offset + length;
const splice = (text: string, from: number, to: number, put = '') => text.slice(0, from) + put + text.slice(to);
const indentAt = (text: string, at: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', at) + 1))?.[0] ?? '';
const placeOf = (path: string[]) => `/${path.join('/')}`;

/** Where the comma after a member is, if it has one. */
function commaAfter(text: string, member: Node): number | undefined {
  const at = endOf(member) + (/^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/.exec(text.slice(endOf(member)))?.[0].length ?? 0);
  return text[at] === ',' ? at : undefined;
}

/** Puts a member last in an object or list, in the layout of those that are there. */
function append(text: string, path: string[], key: string | undefined, value: unknown, opened: Openings): string {
  const container = nodeAt(text, path);
  if (!container) return text;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const isInline = last && !text.slice(container.offset, close).includes('\n');
  const [eol, unit] = [lineEndOf(text), /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '];
  const outer = indentAt(text, container.offset);
  const lead = isInline ? ' ' : eol + (last ? indentAt(text, last.offset) : outer + unit);
  const json = JSON.stringify(value, null, isInline ? undefined : unit).replaceAll('\n', lead);
  const member = `${lead}${key === undefined ? '' : `${JSON.stringify(key)}: `}${json}`;
  if (last)
    return commaAfter(text, last) === undefined
      ? splice(splice(text, at, at, member), endOf(last), endOf(last), ',')
      : splice(text, at, at, `${member},`);
  if (container.length > 2) return splice(text, at, at, member);
  opened[placeOf(path)] ??= 'spread';
  return splice(text, at, at, member + eol + outer);
}

function cut(text: string, node: Node): string {
  const member = node.parent?.type === 'property' ? node.parent : node;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const blanked = comma === undefined ? text : splice(text, comma, comma + 1, '\0');
  const [before, after] = [blanked.slice(0, member.offset), blanked.slice(endOf(member))];
  // What shares the member's line must not end up behind the comment of the line above.
  const followsComment = !stripComments(`${before.trimEnd()}x`).endsWith('x');
  const staysApart = followsComment && !/^\0?[ \t]*\r?\n/.test(after);
  return ((staysApart ? before : before.trimEnd()) + after).replace('\0', '');
}

function occupant(text: string, entry: Entry): Node | undefined {
  if (entry.key) return nodeAt(text, entry.key);
  const items = nodeAt(text, entry.list ?? [])?.children ?? [];
  return items.find((item) => identityOf({ ...entry, value: valueOf(item) }) === identityOf(entry));
}

/** The objects on the way to an entry, and its list, from the outside in. */
function containersOf({ key, list = [] }: Entry): { path: string[]; type: 'object' | 'array' }[] {
  const whole = key?.slice(0, -1) ?? list;
  return [[], ...whole.map((_, depth) => whole.slice(0, depth + 1))].map((path) => ({
    path,
    type: !key && path.length === whole.length ? 'array' : 'object',
  }));
}

/** JSON, with comments and trailing commas. */
export const jsonFormat: Format = {
  check(text, path) {
    const errors: ParseError[] = [];
    treeOf(text, errors);
    const [first] = errors;
    if (first)
      throw unparsable(
        path,
        text.slice(0, first.offset).split('\n').length,
        printParseErrorCode(first.error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase(),
      );
  },

  find(text, entry) {
    if (containersOf(entry).some(({ path, type }) => (nodeAt(text, path)?.type ?? type) !== type)) return 'blocked';
    const node = occupant(text, entry);
    if (!node) return 'absent';
    return isDeepStrictEqual(valueOf(node), entry.value) ? 'present' : 'other';
  },

  add(text, entry, opened) {
    for (const { path, type } of containersOf(entry)) {
      if (nodeAt(text, path)) continue;
      opened[placeOf(path)] = 'made';
      text = path.length
        ? append(text, path.slice(0, -1), path.at(-1), type === 'array' ? [] : {}, opened)
        : `${text}${lineEndOf(text)}{}`;
    }
    return append(text, entry.key?.slice(0, -1) ?? entry.list ?? [], entry.key?.at(-1), entry.value, opened);
  },

  remove(text, entry, opened) {
    const node = occupant(text, entry);
    if (node) text = cut(text, node);
    for (const { path } of containersOf(entry).reverse()) {
      const container = nodeAt(text, path);
      const how = opened[placeOf(path)];
      if (!container || !how || text.slice(container.offset + 1, endOf(container) - 1).trim()) continue;
      if (how === 'spread') text = splice(text, container.offset + 1, endOf(container) - 1);
      else if (path.length) text = cut(text, container);
      else text = text.slice(0, container.offset).replace(/\r?\n$/, '') + text.slice(endOf(container));
      Reflect.deleteProperty(opened, placeOf(path));
    }
    return text;
  },
};

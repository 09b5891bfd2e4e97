import { type Document, isAlias, isMap, isNode, isSeq } from 'yaml';
import { OwlError } from '../errors.js';
import { limits } from '../limits.js';
import { suggest } from '../nearest.js';
import { inFile, rejectProblems } from '../workflow/problem.js';
import { parseYaml } from '../workflow/yaml.js';
import { checkSize } from './files.js';

const NOT_A_MAP = { code: 'invalid_type', path: [], message: 'The document must be a map of keys and values.' };

const idsIn = (node: unknown) =>
  isSeq(node) ? node.items.map((item) => (isMap(item) ? item.get('id') : undefined)) : [];

/** In a list of maps that have ids, such as steps, a key names the item with that id, or a new item at the end. */
function placeOf(document: Document, keys: string[]): (string | number)[] {
  const path: (string | number)[] = [];
  for (const [depth, key] of keys.entries()) {
    const ids = idsIn(document.getIn(path, true));
    const isNew = depth === keys.length - 1 && ids.some(Boolean);
    path.push(ids.includes(key) ? ids.indexOf(key) : isNew ? ids.length : key);
  }
  return path;
}

/** The text with one value set, or removed if it is null. Comments, order and line endings stay. */
export function withValue(text: string, file: string, keys: string[], value: unknown): string {
  const { value: whole, document, problems, place } = inFile(file, () => parseYaml(text, { wordsAsWritten: true }));
  if (problems.length) rejectProblems('config_invalid', file, problems);
  if (!isMap(document.contents)) {
    if (whole !== null) rejectProblems('config_invalid', file, [place(NOT_A_MAP)]);
    document.contents = document.createNode({});
  }
  const print = () => document.toString({ lineWidth: 0, flowCollectionPadding: false }).split('\n');
  const [printed, written] = [print(), text.split(/\r?\n/)];
  const path = placeOf(document, keys);
  const nodeAt = (depth: number) => document.getIn(path.slice(0, depth), true);
  // The first part of the path that is not yet a map takes the rest of it as its value.
  let depth = 1;
  while (depth < path.length && (isMap(nodeAt(depth)) || typeof path[depth] === 'number')) depth++;
  const [parent, old] = [nodeAt(depth - 1), nodeAt(depth)];
  if (depth < path.length && (isAlias(old) || isSeq(old))) {
    const [holder, id = '', ids] = [keys.slice(0, depth).join('.'), keys[depth], idsIn(old).filter(Boolean)];
    const message = ids.length
      ? `There is no "${id}" in ${holder}. ${suggest(id, ids.map(String))}`
      : `"${keys.join('.')}" lies inside a list or an alias, which can only be set as a whole.`;
    throw new OwlError('invalid_arguments', message, {
      fix: ids.length ? `Name an id that exists, or add one by setting all of ${holder}.${id}.` : `Set ${holder}.`,
    });
  }
  if (value === null) {
    if (depth === path.length && old) document.deleteIn(path);
  } else {
    const item = typeof path.at(-1) === 'number' ? { id: keys.at(-1), ...(value as object) } : value;
    const leaf = Array.isArray(item) ? document.createNode(item, { flow: true }) : item;
    const node = document.createNode(path.slice(depth).reduceRight<unknown>((inner, key) => ({ [key]: inner }), leaf));
    if (isNode(old)) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
    if (isMap(parent) && parent.items.length === 0) parent.flow = false;
    document.setIn(path.slice(0, depth), node);
  }
  // The library respaces what it prints, so each line that the change left alone gets its own spacing back.
  const bare = (line = '') => line.replace(/(?<=\S) +/g, '');
  const spacing = new Map(
    printed.flatMap((line, at) => (bare(line) === bare(written[at]) ? [[line, written[at]]] : [])),
  );
  const edited = print()
    .map((line) => spacing.get(line) ?? line)
    .join(text.includes('\r\n') ? '\r\n' : '\n');
  checkSize(`With that change, ${file}`, Buffer.byteLength(edited), limits.definitionBytes);
  return edited;
}

import { type Document, isAlias, isCollection, isMap, isNode, isPair, isScalar, isSeq, LineCounter, visit } from 'yaml';
import { limits } from '../limits.js';
import { type Finding, type Path, type Problem, showPath } from './problem.js';
import { composeDocument, tooMuchYaml } from './yaml-document.js';

export interface YamlSource {
  /** Undefined when the text is not well-formed. */
  value: unknown;
  problems: Problem[];
  document: Document;
  /** Gives a finding the line and column of its path, or of the nearest enclosing value that exists. */
  place: (finding: Finding) => Problem;
}

const hints: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BLOCK_AS_IMPLICIT_KEY: 'Put quotes around text that contains ": ", and check the indentation.',
};

/** With `wordsAsWritten`, a list item or a default such as `3.10` or `0755` keeps its spelling. */
export function parseYaml(source: string, { wordsAsWritten = false } = {}): YamlSource {
  // YAML counts a lone CR as a line break, and the library does not. Text from a chat may start with a zero-width space.
  const text = source.replace(/^\u200b/, '').replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  const { document, second } = composeDocument(text, lineCounter);
  const at = (offset: number, code: string, message: string, path: Path = []): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { code, line: Math.max(line, 1), column: col, path: legible(showPath(path)), message: legible(message) };
  };
  const place = ({ code, path, message }: Finding) => at(offsetOf(document.contents, path), code, message, path);
  const problems = document.errors
    .slice(0, 1)
    .map(({ pos, code, message }) => at(pos[0], 'invalid_yaml', `${message}. ${hintFor(code, text)}`.trim()));
  if (problems.length === 0 && second !== undefined)
    problems.push(at(second, 'invalid_yaml', 'A second document starts here. Remove the "---" line.'));
  if (problems.length === 0) problems.push(...checkNodes(document, at));
  if (problems.length) return { value: undefined, problems, document, place };
  if (wordsAsWritten) keepSpelling(document);
  try {
    // The library's own guard refuses a hundred steps that share an anchor.
    return { value: document.toJS({ maxAliasCount: -1 }), problems, document, place };
  } catch (error) {
    // A "<<" key merges something that is no map.
    return { value: undefined, problems: [at(0, 'invalid_yaml', `${(error as Error).message}.`)], document, place };
  }
}

/** A problem quotes keys and values, which may hold invisible characters, or be as long as the file. */
function legible(text: string): string {
  const short = text.length > 2000 ? `${text.slice(0, 200)}…${text.slice(-200)}` : text;
  return short.replace(
    /[\u00a0\u200b\u2060\ufeff]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function hintFor(code: string, text: string): string {
  if (/^<{7} /m.test(text)) return 'Resolve the merge conflict in the file.';
  if (/^```/m.test(text)) return 'Remove the Markdown fence around the YAML.';
  if (/^ *\u00a0|:\u00a0/m.test(text)) return 'Replace the no-break spaces with plain ones.';
  return hints[code] ?? '';
}

/** Arguments and allowed values are compared as text. The values in a front matter schema have types of their own. */
function keepSpelling(document: Document): void {
  const keyOf = (node: unknown) => (isPair(node) && isScalar(node.key) ? String(node.key.value) : '');
  visit(document, {
    Pair: (_, pair) => (keyOf(pair).endsWith('front_matter') ? visit.SKIP : undefined),
    Scalar(_, scalar, ancestors) {
      const isWord = isSeq(ancestors.at(-1)) || keyOf(ancestors.at(-1)) === 'default';
      if (isWord && typeof scalar.value === 'number' && String(scalar.value) !== scalar.source)
        scalar.value = scalar.source;
    },
  });
}

/** Finds repeated keys and aliases that stand for nothing, and refuses aliases that stand for too much. */
function checkNodes(document: Document, at: (offset: number, code: string, message: string) => Problem): Problem[] {
  const problems: Problem[] = [];
  /** The length of each anchored value with its aliases written out. It is undefined until the value has ended. */
  const lengths = new Map<string, number | undefined>();
  let added = 0;
  const walk = (node: unknown): void => {
    if (isPair(node)) [node.key, node.value].forEach(walk);
    if (!isNode(node)) return;
    const [start = 0, end = 0] = node.range ?? [];
    const before = added;
    if (isAlias(node)) {
      const length = lengths.get(node.source);
      const fault = lengths.has(node.source)
        ? 'is inside the value that it stands for.'
        : 'has no anchor before it. Text that starts with * needs quotes.';
      if (length === undefined) problems.push(at(start, 'invalid_yaml', `The alias ${node.toString()} ${fault}`));
      else if ((added += length) > limits.definitionBytes)
        throw tooMuchYaml('has aliases that stand for more than 1 MB', at(start, '', '').line);
    }
    if (node.anchor) lengths.set(node.anchor, undefined);
    const keys = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (isScalar(key) && keys.size === keys.add(key.value).size)
        problems.push(at(key.range?.[0] ?? 0, 'duplicate_key', `The key "${String(key)}" appears twice. Keep one.`));
    }
    if (isCollection(node)) node.items.forEach(walk);
    if (node.anchor) lengths.set(node.anchor, end - start + added - before);
  };
  walk(document.contents);
  return problems.slice(0, limits.problems);
}

function offsetOf(root: unknown, path: Path): number {
  let node = root;
  let marker = root;
  for (const part of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(part))
      : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    marker = pair?.key ?? node ?? marker;
  }
  return (isNode(marker) ? marker.range?.[0] : 0) ?? 0;
}

import { isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit, type Document } from 'yaml';
import { type Finding, type Path, type Problem, showPath } from './problem.js';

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
  MULTIPLE_DOCS: 'Remove the "---" line.',
};

/** With `wordsAsWritten`, a list item or a default such as `3.10` or `0755` keeps its spelling. */
export function parseYaml(source: string, { wordsAsWritten = false } = {}): YamlSource {
  // YAML counts a lone CR as a line break, and the library does not.
  const text = source.replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  // The library's own check for repeated keys is quadratic.
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    uniqueKeys: false,
    logLevel: 'error',
  });
  const at = (offset: number, code: string, message: string, path: Path = []): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { code, line: Math.max(line, 1), column: col, path: showPath(path), message };
  };
  const place = ({ code, path, message }: Finding) => at(offsetOf(document.contents, path), code, message, path);
  const problems = document.errors
    .slice(0, 1)
    .map(({ pos, code, message }) => at(pos[0], 'invalid_yaml', `${message}. ${hintFor(code, text)}`.trim()));
  try {
    if (wordsAsWritten) keepSpelling(document);
    if (problems.length === 0) {
      for (const [key, offset] of repeatedKeys(document)) {
        problems.push(at(offset, 'duplicate_key', `The key "${key}" appears twice. Keep one.`));
      }
    }
    return { value: problems.length ? undefined : document.toJS(), problems, document, place };
  } catch (error) {
    // An alias that is undefined, or that expands without end.
    return { value: undefined, problems: [at(0, 'invalid_yaml', `${(error as Error).message}.`)], document, place };
  }
}

function hintFor(code: string, text: string): string {
  if (/^```/.test(text)) return 'Remove the Markdown fence around the YAML.';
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

function repeatedKeys(document: Document): [key: string, offset: number][] {
  const repeated: [string, number][] = [];
  visit(document, {
    Map(_, map) {
      const seen = new Set<unknown>();
      for (const { key } of map.items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) repeated.push([String(key.value), key.range?.[0] ?? 0]);
        seen.add(key.value);
      }
    },
    Alias(_, alias, ancestors) {
      if (ancestors.some((node) => isNode(node) && node.anchor === alias.source)) {
        throw new Error(`The alias *${alias.source} is inside the value that it stands for`);
      }
    },
  });
  return repeated;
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

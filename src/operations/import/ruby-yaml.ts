import { type Document, isMap as isMapNode, isNode, isPair, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { readAuthored } from '../../project/files.js';
import { isMap, type Loose, unconvertible } from './values.js';

const SWITCHES = /^(optional|multiple|verify|publishes|enabled|approved|required?|(require|forbid)_\w+)$/;

/** Reads a scalar as Ruby meant it: a symbol, text saved as bytes, or a switch in YAML 1.1. */
function translateScalars(document: Document): void {
  visit(document, {
    Scalar(role, scalar, ancestors) {
      const { value, tag, type } = scalar;
      if (typeof value !== 'string') return;
      const pair = ancestors.at(-1);
      const isSwitch = role === 'value' && isPair(pair) && SWITCHES.test(String(pair.key));
      if (tag === '!binary') scalar.value = Buffer.from(value, 'base64').toString();
      else if (type === 'PLAIN' && /^:[a-z_]\w*$/i.test(value)) scalar.value = value.slice(1);
      else if (type === 'PLAIN' && isSwitch && /^(yes|no|on|off)$/i.test(value)) scalar.value = /^(y|on)/i.test(value);
      delete scalar.tag;
    },
    Collection(_, collection) {
      delete collection.tag;
    },
  });
}

/** The node that says `value`, made from as much of the old one as still holds, so that comments stay. */
function revise(document: Document, node: unknown, value: unknown): unknown {
  if (isNode(node) && 'anchor' in node) delete node.anchor;
  if (isScalar(node) && node.value === value) return node;
  if (isSeq(node) && Array.isArray(value)) {
    node.items = value.map((item, position) => revise(document, node.items[position], item));
    return node;
  }
  if (isMapNode(node) && isMap(value)) {
    const pairs = new Map(node.items.map((pair) => [String(pair.key), pair]));
    const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
    if (pairs.size === 0) node.flow = false;
    node.items = entries.map(([key, entry]) => {
      const pair = pairs.get(key) ?? pairs.get(key.replace(/^x-/, '')) ?? document.createPair(key, null);
      pairs.delete(String(pair.key));
      if (isScalar(pair.key)) pair.key.value = key;
      pair.value = revise(document, pair.value, entry);
      return pair;
    });
    return node;
  }
  const flow = Array.isArray(value) && !value.some(isMap);
  const made = document.createNode(value, { flow, aliasDuplicateObjects: false });
  return isNode(node) ? Object.assign(made, { comment: node.comment, commentBefore: node.commentBefore }) : made;
}

export interface RubyFile {
  value: Loose;
  /** The file's text with another value in it. */
  rewritten(value: Loose): string;
}

export function parseRuby(text: string, path: string): RubyFile {
  // Ruby takes the last of two equal keys.
  const document: Document = parseDocument(text.replace(/\r\n?/g, '\n'), {
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  });
  const [fault] = document.errors;
  if (fault) throw unconvertible(`${path} is not YAML: ${fault.message.split('\n')[0]?.replace(/:$/, '.') ?? ''}`);
  translateScalars(document);
  let value: unknown;
  try {
    // The copy parts what aliases share, so that a change to one place is none to another.
    value = JSON.parse(JSON.stringify(document.toJS() ?? {}));
  } catch (error) {
    throw unconvertible(`${path} is not YAML: ${(error as Error).message.split('\n')[0] ?? ''}.`);
  }
  if (!isMap(value)) throw unconvertible(`${path} is not a map of keys and values.`);
  return {
    value,
    rewritten(next) {
      document.contents = revise(document, document.contents, next) as Document['contents'];
      return document.toString({ lineWidth: 0, flowCollectionPadding: false, directives: false });
    },
  };
}

/** Undefined where there is no such file. */
export function readRuby(path: string): RubyFile | undefined {
  const text = readAuthored(path);
  return text === undefined ? undefined : parseRuby(text, path);
}

import { limits } from '../limits.js';
import { rejectProblems } from '../workflow/problem.js';
import { readDocument, type Validator } from '../workflow/schema.js';
import { parseYaml } from '../workflow/yaml.js';
import { readText } from './files.js';

export function parseSettings<T>(text: string, file: string, validate: Validator<T>): T {
  const { value, problems } = readDocument(text, validate);
  return value ?? rejectProblems('config_invalid', file, problems);
}

/** Reads a YAML file of settings. A missing file is an empty one. */
export function readSettings<T>(path: string, validate: Validator<T>): T {
  return parseSettings(readText(path, limits.definitionBytes) ?? '', path, validate);
}

/** The text with one value set, or removed if it is null. Comments, order and line endings stay. */
export function withValue(text: string, file: string, path: string[], value: unknown): string {
  const { document, problems } = parseYaml(text);
  if (problems.length) rejectProblems('config_invalid', file, problems);
  if (value === null) {
    if (document.hasIn(path)) document.deleteIn(path);
  } else {
    // The first part of the path that is not yet a map takes the rest of it as its value.
    const isMap = (depth: number) =>
      typeof document.getIn(path.slice(0, depth)) === 'object' && document.getIn(path.slice(0, depth)) !== null;
    let depth = 1;
    while (depth < path.length && isMap(depth)) depth++;
    const leaf = Array.isArray(value) ? document.createNode(value, { flow: true }) : value;
    const nested = path.slice(depth).reduceRight<unknown>((inner, key) => ({ [key]: inner }), leaf);
    const parent =
      depth > 1 ? (document.getIn(path.slice(0, depth - 1)) as { flow?: boolean; items: unknown[] }) : undefined;
    if (parent?.items.length === 0) parent.flow = false;
    document.setIn(path.slice(0, depth), typeof nested === 'object' ? document.createNode(nested) : nested);
  }
  const result = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return text.includes('\r\n') ? result.replace(/\r?\n/g, '\r\n') : result;
}

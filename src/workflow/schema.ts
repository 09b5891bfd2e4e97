import type { ErrorObject } from 'ajv';
import { limits } from '../limits.js';
import { suggest } from '../nearest.js';
import { type Finding, inFile, type Path, showPath } from './problem.js';
import { parseYaml, type YamlSource } from './yaml.js';

/** A schema compiled by ajv with `allErrors` and `verbose`. */
export type Validator<T> = ((data: unknown) => data is T) & { errors?: ErrorObject[] | null; schemaHash: string };

export interface Checked<T> extends Omit<YamlSource, 'value'> {
  /** Undefined when the text does not fit the schema. */
  value: T | undefined;
}

/** Explaining takes quadratic time. One fault can give several errors. */
const MOST_ERRORS = 10 * limits.problems;

/** `salvage` may make a usable value of one that does not fit the schema. Its problems are reported all the same. */
export function readDocument<T>(
  text: string,
  file: string,
  validate: Validator<T>,
  salvage?: (value: unknown, findings: Finding[]) => T | undefined,
): Checked<T> {
  const source = inFile(file, () => parseYaml(text, { wordsAsWritten: true }));
  if (source.problems.length) return { ...source, value: undefined };
  const value = withoutBlanks(source.value ?? {});
  if (validate(value)) return { ...source, value };
  const errors = validate.errors ?? [];
  const findings = explainErrors(errors);
  const isWhollyExplained = errors.length <= MOST_ERRORS;
  return {
    ...source,
    value: isWhollyExplained ? salvage?.(value, findings) : undefined,
    problems: findings.slice(0, limits.problems).map(source.place),
  };
}

/** A key with nothing after it is what remains when its entries are commented out, so it counts as absent. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([key, entry]) => entry !== null || key === 'const');
  return Object.fromEntries(entries.map(([key, entry]) => [key, withoutBlanks(entry)]));
}

/** Turns ajv's errors into sentences, one for each fault. */
export function explainErrors(all: ErrorObject[]): Finding[] {
  const errors = all.slice(0, MOST_ERRORS);
  // Where a value may take several forms, the complaints of the form that it nearly has are the useful ones.
  const inBranch = (error: ErrorObject) =>
    error.keyword === 'type' && /\/(anyOf|oneOf)\/\d+\/type$/.test(error.schemaPath);
  const specific = errors.filter(
    (error) => !['anyOf', 'oneOf', 'if', 'propertyNames'].includes(error.keyword) && !inBranch(error),
  );
  const unexplained = errors.filter(
    (error) =>
      /^(any|one)Of$/.test(error.keyword) &&
      !specific.some(({ instancePath }) => `${instancePath}/`.startsWith(`${error.instancePath}/`)),
  );
  const findings = [...specific, ...unexplained].map(explain);
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}

const kinds: Record<string, string> = {
  array: 'a list, such as [a, b]',
  object: 'a map of keys and values',
  string: 'text',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
};

/** The path that a JSON pointer stands for. */
export function pathOf(pointer: string): Path {
  return pointer
    .split('/')
    .slice(1)
    .map((part) => (/^(0|[1-9]\d{0,8})$/.test(part) ? Number(part) : part.replaceAll('~1', '/').replaceAll('~0', '~')));
}

function explain(error: ErrorObject): Finding {
  const path = pathOf(error.instancePath);
  const name = path.length ? `"${showPath(path)}"` : 'The document';
  const params = error.params as Record<string, unknown>;
  const schema = (error.parentSchema ?? {}) as { properties?: object; description?: string };
  switch (error.keyword) {
    case 'additionalProperties': {
      const key = String(params.additionalProperty);
      const message = `Unknown key "${showPath([...path, key])}". ${suggest(key, Object.keys(schema.properties ?? {}))}`;
      return { code: 'unknown_key', path: [...path, key], message };
    }
    case 'required':
      return { code: 'missing_key', path, message: `${name} needs the key "${String(params.missingProperty)}".` };
    case 'enum': {
      const allowed = (params.allowedValues as unknown[]).map(String).join(', ');
      return {
        code: 'invalid_value',
        path,
        message: `${name} is ${JSON.stringify(error.data)}, and must be one of: ${allowed}.`,
      };
    }
    case 'const':
      return { code: 'invalid_value', path, message: `${name} must be ${JSON.stringify(params.allowedValue)}.` };
    case 'type': {
      const wanted = [params.type].flat().map((type) => kinds[String(type)] ?? String(type));
      const quote = wanted.includes('text') && typeof error.data !== 'object' ? ' Put it in quotes.' : '';
      return { code: 'invalid_type', path, message: `${name} must be ${wanted.join(' or ')}.${quote}` };
    }
    case 'pattern': {
      const message = `${JSON.stringify(error.data)} is not allowed in ${path.length ? name : 'the document'}. ${schema.description ?? `It must match ${String(params.pattern)}.`}`;
      return { code: 'invalid_value', path: error.propertyName ? [...path, error.propertyName] : path, message };
    }
    case 'anyOf':
    case 'oneOf':
      return { code: 'invalid_type', path, message: `${name} has the wrong form. ${schema.description ?? ''}`.trim() };
    default:
      return { code: 'invalid_value', path, message: `${name} ${error.message ?? 'is invalid'}.` };
  }
}

import { attempt, type ErrorCode, OwlError } from '../errors.js';
import { limits } from '../limits.js';

/** The keys and list positions that lead to a value in a document. */
export type Path = readonly (string | number)[];

/** A fault in a definition, before its place in the text is known. */
export interface Finding {
  code: string;
  path: Path;
  message: string;
}

export interface Problem {
  code: string;
  line: number;
  column: number;
  path: string;
  message: string;
}

export function showPath(path: Path): string {
  return path.map((part, at) => (typeof part === 'number' ? `[${part}]` : at ? `.${part}` : part)).join('');
}

/** Reports all of a file's problems as one error. An escaping path outranks the rest, since it has a code of its own. */
export function rejectProblems(code: ErrorCode, file: string, problems: Problem[]): never {
  const errors = problems.toSorted((a, b) => a.line - b.line || a.column - b.column).slice(0, limits.problems);
  const escape = problems.find((problem) => problem.code === 'path_outside_root');
  const first = escape ?? errors[0];
  const more =
    errors.length > 1 ? ` (${errors.length} problems ${errors.length < limits.problems ? 'in all' : 'or more'})` : '';
  throw new OwlError(
    escape ? 'path_outside_root' : code,
    `${file}:${first?.line ?? 1}: ${first?.message ?? ''}${more}`,
    {
      fix: escape
        ? undefined
        : `Correct ${file} at line ${[...new Set(errors.map(({ line }) => line))].slice(0, 10).join(', ')}.`,
      details: { file, errors },
    },
  );
}

/** Runs a reader that does not know its file, and names the file if it refuses, as at a limit. */
export function inFile<T>(file: string, read: () => T): T {
  const result = attempt(read);
  if (!(result instanceof OwlError)) return result;
  const { code, message, fix, details } = result;
  throw new OwlError(code, `${file}: ${message}`, { fix, details: { file, ...details } });
}

/** Adds the later problems, except those about a value that one of the earlier is about, or lies in. */
export function withNewProblems(earlier: Problem[], later: Problem[]): Problem[] {
  const schemaCodes = ['unknown_key', 'missing_key', 'invalid_type', 'invalid_value'];
  const faulty = earlier.filter(({ code }) => schemaCodes.includes(code)).map(({ path }) => path);
  const follows = ({ path }: Problem) =>
    faulty.some((other) => other === path || other.startsWith(`${path}.`) || other.startsWith(`${path}[`));
  return [...earlier, ...later.filter((problem) => !follows(problem))];
}

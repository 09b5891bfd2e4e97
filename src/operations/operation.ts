import { OwlError } from '../errors.js';
import { limits } from '../limits.js';
import { suggest } from '../nearest.js';
import { refuseNul } from '../project/files.js';
import { readTierMap } from '../project/tier-map.js';
import { loadPostgres } from '../store/open.js';
import { Session, type SessionOptions } from './session.js';

interface Values {
  string: string;
  /** A whole document. The CLI reads it from stdin for `-`. */
  document: string;
  strings: string[];
  integer: number;
  boolean: boolean;
}

export interface Field {
  type: keyof Values;
  about: string;
  required?: true;
  choices?: readonly string[];
  min?: number;
}

export type Fields = Record<string, Field>;

type ValueOf<F extends Field> = F extends { choices: readonly (infer Choice)[] } ? Choice : Values[F['type']];

export type Input<F extends Fields> = {
  -readonly [K in keyof F as F[K] extends { required: true } ? K : never]: ValueOf<F[K]>;
} & { -readonly [K in keyof F as F[K] extends { required: true } ? never : K]?: ValueOf<F[K]> };

/** A use case, declared once for the CLI, the library and every other front. */
export interface Operation<F extends Fields = Fields, Result extends object = object> {
  summary: string;
  description?: string;
  /** `reads` changes nothing, `works` changes a task and honours its claim, and `decides` is for a person. */
  access: 'reads' | 'writes' | 'works' | 'decides';
  input: F;
  run(session: Session, input: Input<F>): Promise<Result>;
}

export type ResultOf<O extends { run: (...args: never[]) => unknown }> = Awaited<ReturnType<O['run']>>;

export function operation<const F extends Fields, Result extends object>(
  declaration: Operation<F, Result>,
): Operation<F, Result> {
  return declaration;
}

export async function invoke<F extends Fields, Result extends object>(
  called: Operation<F, Result>,
  input: Input<F>,
  options: SessionOptions,
): Promise<Result> {
  try {
    checkInput(called.input, input);
    const session = new Session(options, called.access === 'decides');
    if (session.isDecision) requirePerson(session);
    // The card that follows a change names a model, and a fault in the tier map must show before the change.
    if (called.access === 'works' || session.isDecision) readTierMap(session.env);
    if (!(await usesDatabase(session))) return await called.run(session, input);
    const [{ retriably }, { Redaction }] = await Promise.all([import('./retry.js'), import('../system/redaction.js')]);
    const run = () => called.run(session, new Redaction(session.env).input(input));
    return await (called.access === 'reads' ? run() : retriably(session, [called.summary, input], run));
  } catch (error) {
    const failure = OwlError.from(error);
    throw failure.code === 'config_invalid' ? (await import('./import/detection.js')).pointToImport(failure) : failure;
  }
}

/** Loads the code for PostgreSQL where a project needs it, and nowhere else. */
async function usesDatabase(session: Session): Promise<boolean> {
  if (!session.env.OWL_DATABASE_URL) return false;
  try {
    if (session.project.config.settings.storage.backend !== 'postgres') return false;
  } catch {
    // An operation that needs the project meets the same fault.
    return false;
  }
  await loadPostgres();
  return true;
}

export function requirePerson({ env }: Session): void {
  if (env.OWL_RUN)
    throw new OwlError('human_required', "This is a person's decision, and this process belongs to an unattended run.");
}

export function invalid(message: string, fix?: string): OwlError {
  return new OwlError('invalid_arguments', message, { fix });
}

const isText = (value: unknown): value is string => typeof value === 'string';
const fits: Record<keyof Values, (value: unknown) => boolean> = {
  string: isText,
  document: isText,
  strings: (value) => Array.isArray(value) && value.every(isText),
  integer: Number.isSafeInteger,
  boolean: (value) => typeof value === 'boolean',
};

function checkInput(fields: Fields, input: Record<string, unknown>): void {
  const unknown = Object.keys(input).find((name) => !Object.hasOwn(fields, name));
  if (unknown) throw invalid(`There is no input "${unknown}". ${suggest(unknown, Object.keys(fields))}`);
  for (const [name, { type, required, choices, min }] of Object.entries(fields)) {
    const value = input[name];
    if (required && (value === undefined || (type === 'string' && isText(value) && !value.trim())))
      throw invalid(`"${name}" is required, and cannot be blank.`);
    if (value === undefined) continue;
    if (!fits[type](value))
      throw invalid(
        `"${name}" must be ${{ strings: 'a list of texts', integer: 'a whole number', boolean: 'true or false' }[type as string] ?? 'text'}.`,
      );
    if (choices && !choices.includes(value as string))
      throw invalid(`"${name}" must be one of: ${choices.join(', ')}.`);
    if (min !== undefined && (value as number) < min) throw invalid(`"${name}" must be at least ${min}.`);
    if (type === 'document') refuseNul(`The ${name}`, value as string);
    else if ([value].flat().filter(isText).join('').length > limits.noteLength) {
      throw new OwlError('limit_exceeded', `"${name}" is longer than ${limits.noteLength} characters.`);
    }
  }
}

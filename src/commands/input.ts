import { existsSync } from 'node:fs';
import { parse } from '@oclif/core/parser';
import { OwlError } from '../errors.js';
import { limits } from '../limits.js';
import { nearest } from '../nearest.js';
import type { Operation } from '../operations/operation.js';
import { checkSize, decode } from '../project/files.js';
import { showArgv } from '../workflow/gate.js';
import type { CommandSpec } from './command.js';
import { flagName, syntaxOf, usageOf } from './syntax.js';

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    checkSize('The input', (size += chunk.length), limits.artifactBytes);
  }
  return decode('The input', Buffer.concat(chunks));
}

const isFileName = (value: unknown) => typeof value === 'string' && /^[^\n]+\.\w+$/.test(value) && existsSync(value);

function explain(error: unknown, flags: string[]): string {
  const { message, flags: unknown } = error as Error & { flags?: string[] };
  const typed = unknown?.[0]?.replace(/=.*/s, '');
  if (typed === undefined)
    return message
      .replace(/\s*See more help with --help/, '')
      .replace(/^The following errors? occurred:/, '')
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/Missing required flag (\S+)/g, '--$1 is missing.')
      .replace(/^Unexpected arguments?: .*/, '$&. Put quotes around a value that has spaces.');
  const match = nearest(typed.replace(/^-+/, ''), flags);
  return `There is no flag ${typed}.${match ? ` Did you mean --${match}?` : ''}`;
}

/** Turns a command's words into its operation's input. */
export async function readInput(id: string, spec: CommandSpec, operation: Operation, argv: string[]) {
  const refuse = (message: string) =>
    new OwlError('invalid_arguments', message, { fix: `owl ${usageOf(id, spec, operation)}. More: owl ${id} --help` });
  const syntax = syntaxOf(spec, operation);
  // A query needs no quotes.
  const isQuery = spec.args?.at(-1) === 'query';
  const parsed = await parse(argv, { ...syntax, strict: !isQuery }).catch((error: unknown) => {
    throw refuse(explain(error, Object.keys(syntax.flags)));
  });
  const flags = parsed.flags as Record<string, unknown>;
  const input = Object.fromEntries(Object.keys(operation.input).map((name) => [name, flags[flagName(name)]]));

  const typed = Object.values(parsed.args as Record<string, string | undefined>).filter((word) => word !== undefined);
  const words = isQuery && typed.length ? [parsed.argv.join(' ')] : typed;
  const slots = (spec.args ?? []).filter((name) => input[name] === undefined);
  const needed = slots.filter((name) => operation.input[name]?.required);
  // `owl approve brief` leaves out the task, not the step.
  const omitsTask =
    words.length < slots.length &&
    words.length <= needed.length &&
    slots[0] === 'task' &&
    !needed.includes('task') &&
    !/^TASK-/i.test(words[0] ?? '');
  if (words.length > slots.length) throw refuse(`"${words.at(-1) ?? ''}" is one argument too many.`);
  for (const [position, word] of words.entries()) input[slots[position + (omitsTask ? 1 : 0)] ?? ''] = word;
  const missing = needed.find((name) => input[name] === undefined);
  if (missing) throw refuse(`The ${missing} is missing.`);

  const documents = Object.keys(input).filter((name) => operation.input[name]?.type === 'document');
  // Taken as text, a file's name would replace the document that the user meant to save.
  const named = documents.find((name) => isFileName(input[name]));
  if (named)
    throw new OwlError('invalid_arguments', `--${flagName(named)} takes the text itself, and got a file's name.`, {
      fix: `--${flagName(named)} - < ${showArgv([String(input[named])])}`,
    });
  const [piped, another] = documents.filter((name) => input[name] === '-');
  if (another) throw refuse('Only one value can come from stdin.');
  if (piped) input[piped] = await readStdin();
  return { input, root: flags.root as string | undefined, token: flags.token as string | undefined };
}

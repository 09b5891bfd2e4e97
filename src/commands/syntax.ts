import * as Flags from '@oclif/core/flags';
import type { Arg, Flag } from '@oclif/core/interfaces';
import type { Field, Operation } from '../operations/operation.js';
import type { CommandSpec } from './command.js';

export const flagName = (input: string) => input.replaceAll('_', '-');

const ALIASES: Record<string, string[]> = { task: ['task-id'], step: ['step-id'] };

/** Flags that are arguments too, and that people write both ways. */
const SHOWN_BOTH_WAYS = ['title', 'parent', 'on', 'id'];

function flagOf(
  { type, about, choices, required }: Field,
  common: { hidden: boolean; aliases?: string[] },
  isArgument: boolean,
): Flag<unknown> {
  const options = {
    ...common,
    description: type === 'document' ? `${about} "-" reads stdin.` : about,
    required: required === true && !isArgument,
  };
  if (type === 'boolean') return Flags.boolean(options);
  if (type === 'integer') return Flags.integer(options) as Flag<unknown>;
  if (type === 'strings') return Flags.string({ ...options, multiple: true, multipleNonGreedy: true }) as Flag<unknown>;
  return Flags.string({ ...options, options: choices }) as Flag<unknown>;
}

/** An operation's inputs as oclif's arguments and flags. */
export function syntaxOf({ args: positional = [] }: CommandSpec, { input, access }: Operation) {
  const flags: Record<string, Flag<unknown>> = {};
  for (const [name, field] of Object.entries(input)) {
    const isArgument = positional.includes(name);
    flags[flagName(name)] = flagOf(
      field,
      { hidden: isArgument && !SHOWN_BOTH_WAYS.includes(name), aliases: ALIASES[name] },
      isArgument,
    );
  }
  const helpGroup = 'GLOBAL';
  flags.json = Flags.boolean({ helpGroup, description: 'Print one line of JSON.' });
  flags.root = Flags.string({
    helpGroup,
    description: "The project's folder, if not the nearest with .owl/.",
  }) as Flag<unknown>;
  flags.token = Flags.string({
    helpGroup,
    hidden: access !== 'works',
    description: 'The token of a claim. The default is OWL_TOKEN.',
  }) as Flag<unknown>;
  // oclif allows no required argument after an optional one, so the operation checks which are missing.
  const args = positional.map(
    (name) =>
      [
        name,
        { name, description: input[name]?.about, ignoreStdin: true, input: [], parse: async (text: string) => text },
      ] as const,
  );
  return { flags, args: Object.fromEntries(args) as unknown as Record<string, Arg<string | undefined>> };
}

export function usageOf(id: string, { args = [] }: CommandSpec, { input }: Operation): string {
  const words = args.map((name) => (input[name]?.required ? name.toUpperCase() : `[${name.toUpperCase()}]`));
  const needed = Object.entries(input).filter(([name, { required }]) => required && !args.includes(name));
  return [id, ...words, ...needed.map(([name]) => `--${flagName(name)} <value>`), '[flags]'].join(' ');
}

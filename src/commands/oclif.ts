// The commands as oclif classes, from which oclif makes the manifest and the help.
import { Command } from '@oclif/core';
import type { CommandSpec } from './command.js';
import { execute } from './execute.js';
import { syntaxOf, usageOf } from './syntax.js';
import { table } from './table.js';

async function classOf(id: string, spec: CommandSpec): Promise<typeof Command> {
  const { default: operation } = await spec.load();
  const { args, flags } = syntaxOf(spec, operation);
  // These classes parse nothing, so help can mark an argument as required after one that is not.
  for (const [name, arg] of Object.entries(args)) arg.required = operation.input[name]?.required;
  return class extends Command {
    static override summary = operation.summary;
    static override description = operation.description;
    static override usage = usageOf(id, spec, operation);
    static override examples = spec.examples;
    static override args = args;
    static override flags = flags;

    run(): Promise<void> {
      this.parsed = true;
      return execute(id, spec, this.argv);
    }
  };
}

export const commands = Object.fromEntries(
  await Promise.all([...table].map(async ([id, spec]) => [id.replaceAll(' ', ':'), await classOf(id, spec)] as const)),
);

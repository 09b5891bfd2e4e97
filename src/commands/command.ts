import type { Fields, Operation } from '../operations/operation.js';

/** How an operation appears on the command line. Each of its inputs is a flag, and some are also arguments. */
export interface CommandSpec<F extends Fields = Fields, Result extends object = object> {
  /** An operation is loaded only when it is run, so that no command pays for another's libraries. */
  load: () => Promise<{ default: Operation<F, Result> }>;
  args?: (keyof F & string)[];
  examples: string[];
  text(result: Result): string;
  /** The text is a document, to be printed exactly. */
  raw?: true;
}

export function command<F extends Fields, Result extends object>(
  load: CommandSpec<F, Result>['load'],
  spec: Omit<CommandSpec<NoInfer<F>, NoInfer<Result>>, 'load'>,
): CommandSpec {
  return { load, ...spec };
}

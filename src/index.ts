import * as hostOperations from './hosts/all.js';
import * as taskOperations from './operations/all.js';
import { type Fields, type Input, invoke, type Operation } from './operations/operation.js';
import type { SessionOptions } from './operations/session.js';

export { catalogue as errorCatalogue, type ErrorCode, OwlError } from './errors.js';
export type { WorkflowDefinition } from './generated/workflow.js';
export { actions } from './machine/actions.js';
export type { Card } from './machine/card.js';
export { compileWorkflow } from './machine/compile.js';
export { guards } from './machine/guards.js';
export type { Snapshot, StepStatus, TaskEvent, TaskStatus } from './machine/state.js';
export type { TaskSummary } from './store/record.js';
export { buildWorkflow } from './workflow/workflow.js';
export type { SessionOptions };

const operations = { ...taskOperations, ...hostOperations };

type Method<O> =
  O extends Operation<infer F extends Fields, infer Result>
    ? object extends Input<F>
      ? (input?: Input<F>, options?: SessionOptions) => Promise<Result>
      : (input: Input<F>, options?: SessionOptions) => Promise<Result>
    : never;

/** One method for each command. It returns what `--json` prints, without `ok`, and throws an `OwlError` for a refusal. */
export type Owl = { [Name in keyof typeof operations]: Method<(typeof operations)[Name]> };

export function createOwl(defaults: SessionOptions = {}): Owl {
  const methods = Object.entries(operations as unknown as Record<string, Operation>).map(([name, operation]) => [
    name,
    (input = {}, options: SessionOptions = {}) => invoke(operation, input, { ...defaults, ...options }),
  ]);
  return Object.fromEntries(methods) as Owl;
}

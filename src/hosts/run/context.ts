import { type Fields, type Input, invoke, type Operation } from '../../operations/operation.js';
import { Session, type SessionOptions } from '../../operations/session.js';
import type { Project } from '../../project/project.js';
import type { Agent } from './agent.js';
import type { Spending } from './ceilings.js';
import type { Progress } from './progress.js';

/** What the parts of one run share. The config is as it was at the start, whatever an agent makes of it. */
export interface Run {
  task_id: string;
  project: Project;
  /** With no token, so that each call names the claim that it acts under. */
  options: SessionOptions & { env: NodeJS.ProcessEnv };
  agent: Agent;
  parallel: number;
  spending: Spending;
  progress: Progress;
  /** Ends the agents and checks that are under way. */
  stop: AbortController;
}

export function sessionOf({ options }: Run, token?: string): Session {
  return new Session({ ...options, token }, false);
}

export function call<F extends Fields, Result extends object>(
  { options }: Run,
  operation: Operation<F, Result>,
  input: Input<NoInfer<F>>,
  caller: Pick<SessionOptions, 'token' | 'by'> = {},
): Promise<Result> {
  return invoke(operation, input, { ...options, ...caller });
}

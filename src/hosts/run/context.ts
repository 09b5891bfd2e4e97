import { type Fields, type Input, invoke, type Operation } from '../../operations/operation.js';
import { Session, type SessionOptions } from '../../operations/session.js';
import type { Project } from '../../project/project.js';
import type { Redaction } from '../../system/redaction.js';
import type { Agent } from './agent.js';
import type { Spending } from './ceilings.js';
import type { Outages } from './outage.js';
import type { Progress } from './progress.js';

/** What the parts of one run share. `project` has the config as it was at the start. */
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
  redaction: Redaction;
  /** Set under `--watch`. */
  worker?: { name: string; outages: Outages };
}

export function sessionOf({ options }: Run, token?: string, project?: Project): Session {
  return new Session({ ...options, token }, false, project);
}

/** A worker outlasts a store that is away. Any other run ends with the error. */
export function patiently<T>({ worker, stop }: Run, work: () => Promise<T>): Promise<T> {
  return worker ? worker.outages.outlast(work, stop.signal) : work();
}

/** For what changes nothing. Each try has a session of its own. */
export function reading<T>(run: Run, read: (session: Session) => Promise<T>): Promise<T> {
  return patiently(run, () => read(sessionOf(run)));
}

export function call<F extends Fields, Result extends object>(
  run: Run,
  operation: Operation<F, Result>,
  input: Input<NoInfer<F>>,
  caller: Pick<SessionOptions, 'token' | 'by'> = {},
): Promise<Result> {
  return patiently(run, () => invoke(operation, input, { ...run.options, ...caller }));
}

// What a task's state allows of the commands that send it no event, and of the agent that sends one.
import type { Step, Workflow } from '../workflow/workflow.js';
import { laterGates } from './relations.js';
import { firstRefusal, type Refusal } from './rules.js';
import { type Context, type Facts, outwardStatus, type Snapshot } from './state.js';

/** Why no artifact or handoff can be written for the task, if none can. */
export function refusesWriting(context: Context): Refusal | undefined {
  return firstRefusal({ context, event: { type: 'written' } }, [{ type: 'notClosed' }]);
}

export function refusesClaim(task: string, snapshot: Snapshot): Refusal | undefined {
  const status = outwardStatus(snapshot);
  return status === 'open' ? undefined : { code: `task_${status}`, message: `${task} is ${status}.` };
}

/** Why a step's gates cannot be tried. A trial records nothing, so the step need not be in turn. */
export function refusesTrial({ id: step, gates }: Step, context: Context, event: Facts): Refusal | undefined {
  return firstRefusal({ context, event }, [
    { type: 'inScope', params: { step } },
    { type: 'checksConfigured', params: { step, gates } },
  ]);
}

/** Why a trial whose gates passed would still not be taken as a hand-in. */
export function refusesTried(step: Step, workflow: Workflow, context: Context, event: Facts): Refusal | undefined {
  const params = { step: step.id, gates: step.gates, later: laterGates(step, workflow) };
  return firstRefusal({ context, event }, [{ type: 'rewritten', params }]);
}

/** The events that finish a step or judge it. */
export const ANSWERS = ['step.submitted', 'step.skipped', 'step.judged'];

/** What an agent of an unattended run was started for. */
export interface Remit {
  task: string | undefined;
  step: string;
  isJudge: boolean;
}

/** Such an agent answers only for its own step, as its builder or as its judge. */
export function oversteps(remit: Remit, task: string, { type, step }: { type: string; step?: string }): boolean {
  const isOwn = task === remit.task && step === remit.step && (type === 'step.judged') === remit.isJudge;
  return ANSWERS.includes(type) && !isOwn;
}

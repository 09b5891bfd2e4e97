import { OwlError } from '../../errors.js';
import type { Session } from '../session.js';

/** The events that finish a step or judge it. */
export const ANSWERS = ['step.submitted', 'step.skipped', 'step.judged'];

/** An agent of an unattended run answers only for the step that it was started for, as its builder or as its judge. */
export function checkAssignment({ env }: Session, task: string, { type, step }: { type: string; step?: string }): void {
  if (!env.OWL_RUN || !env.OWL_STEP || !ANSWERS.includes(type)) return;
  const isJudge = env.OWL_ROLE === 'judge';
  if (task === env.OWL_TASK && step === env.OWL_STEP && (type === 'step.judged') === isJudge) return;
  throw new OwlError(
    'step_not_ready',
    `This agent was started to ${isJudge ? 'judge' : 'do'} step ${env.OWL_STEP}, and for nothing else.`,
    { fix: 'End here. The run starts a fresh agent for what comes next.' },
  );
}

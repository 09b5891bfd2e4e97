import { OwlError } from '../../errors.js';
import { oversteps } from '../../machine/permissions.js';
import type { Session } from '../session.js';

/** Holds an agent of an unattended run to the step that its environment names. */
export function checkAssignment({ env }: Session, task: string, event: { type: string; step?: string }): void {
  if (!env.OWL_RUN || !env.OWL_STEP) return;
  const isJudge = env.OWL_ROLE === 'judge';
  if (!oversteps({ task: env.OWL_TASK, step: env.OWL_STEP, isJudge }, task, event)) return;
  throw new OwlError(
    'step_not_ready',
    `This agent was started to ${isJudge ? 'judge' : 'do'} step ${env.OWL_STEP}, and for nothing else.`,
    { fix: 'End here. The run starts a fresh agent for what comes next.' },
  );
}

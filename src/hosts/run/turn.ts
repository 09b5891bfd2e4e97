import { isError, OwlError } from '../../errors.js';
import type { Card } from '../../machine/card.js';
import { awaitsStart } from '../../machine/checkouts.js';
import { outputHashes } from '../../operations/engine/artifact-files.js';
import { openTask } from '../../operations/engine/change.js';
import promote from '../../operations/family/promote.js';
import completeStep from '../../operations/steps/complete.js';
import startStep from '../../operations/steps/start.js';
import { type Assignment, inputFor, reload } from './assignment.js';
import { ceilingReached } from './ceilings.js';
import { guardConfig } from './config-guard.js';
import { reading } from './context.js';
import { dispatch, hostFault } from './dispatch.js';
import { finishForBuilder, finishForJudge, isCharged, orCharge } from './hand-in.js';
import type { Hold } from './hold.js';
import { undoOverreach } from './overreach.js';
import type { Turn } from './progress.js';

async function withAgent(assignment: Assignment, input: object, turn: Turn): Promise<void> {
  const { hold, task, step, isJudge } = assignment;
  const outputs = outputHashes(task, step);
  const restoreConfig = guardConfig(assignment);
  let misstep: string | undefined;
  const attempt = await dispatch(assignment, input, turn).finally(async () => {
    misstep = await restoreConfig(turn.log);
    await undoOverreach(assignment);
  });
  if (attempt.report.limit === 'cost') throw ceilingReached('max_usd', hold.run.spending.limits.max_usd);
  const fault = hostFault(assignment, attempt);
  if (fault) throw fault;
  await orCharge(assignment, async () => {
    // A step that the agent has handed in itself stands.
    if (misstep && (await reload(hold)).statusOf(step) === 'running') return misstep;
    return isJudge ? finishForJudge(assignment, attempt) : finishForBuilder(assignment, attempt, outputs);
  });
}

/** A gate that fails is on the next card. A refusal ends the run, since no agent caused it. */
async function withoutAgent({ hold, task, step }: Assignment): Promise<void> {
  try {
    const { changed, action } = await hold.call(completeStep, { task: task.id, step: step.id });
    if (!changed && action.kind === 'dispatch_step' && action.step_id === step.id)
      throw new OwlError('step_not_ready', action.why, { fix: `owl status ${task.id}` });
  } catch (error) {
    if (!isError(error, 'gate_failed') || !error.details.attempts) throw error;
  }
}

async function work(hold: Hold, card: Card, step_id: string, turn: Turn): Promise<void> {
  const found = await reload(hold);
  const step = found.step(step_id);
  const started = awaitsStart(found, step) ? await hold.call(startStep, { task: hold.task, step: step_id }) : undefined;
  const isJudge = card.kind === 'dispatch_judge';
  const assignment = {
    hold,
    card: started?.action.step_id === step_id ? started.action : card,
    task: await reading(hold.run, (session) => openTask(session, hold.task)),
    step,
    isJudge,
    readOnly: isJudge || step.scope?.writes?.length === 0,
    began: Date.now(),
  };
  const input = await inputFor(assignment);
  await (input ? withAgent(assignment, input, turn) : withoutAgent(assignment)).catch((error: unknown) => {
    // The step is done, and a worker gets its commit out afterwards.
    if (!hold.run.worker || !isError(error, 'push_failed')) throw error;
  });
  const now = await reload(hold);
  const failed = isCharged(assignment, now);
  turn.outcome = failed ? 'failed' : now.statusOf(step);
  if (failed) turn.reason = now.recordOf(step).failure?.message;
}

/** Does what one card says. */
export async function takeTurn(hold: Hold, card: Card): Promise<void> {
  const began = Date.now();
  const turn: Turn = { task_id: hold.task, step_id: card.step_id, by: 'owl', outcome: 'cut_short', seconds: 0 };
  try {
    if (card.step_id) await work(hold, card, card.step_id, turn);
    else {
      await hold.call(promote, { task: hold.task });
      turn.outcome = 'promoted';
    }
  } finally {
    turn.seconds = Math.round((Date.now() - began) / 1000);
    if (turn.by !== 'owl' || turn.outcome !== 'cut_short') hold.run.progress.ended(turn);
  }
}

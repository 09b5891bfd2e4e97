import { OwlError } from '../../errors.js';
import { isClosed, outwardStatus } from '../../machine/state.js';
import { ANSWERS } from '../../operations/engine/assignment.js';
import { loadTask } from '../../operations/engine/load.js';
import reopenStep from '../../operations/steps/reopen.js';
import type { Assignment } from './assignment.js';
import { sessionOf } from './context.js';

/** Reopens each step that an agent finished or judged without having been started for that. */
export async function undoOverreach({ hold, task: before, step: own, isJudge }: Assignment): Promise<void> {
  const events = (await sessionOf(hold.run).store.events(before.id)).slice(before.record.last_event.seq);
  const foreign = events.flatMap((event) =>
    ANSWERS.includes(event.type) &&
    'step' in event &&
    (event.step !== own.id || (event.type === 'step.judged') !== isJudge)
      ? [event.step]
      : [],
  );
  for (const id of new Set(foreign)) {
    const task = await loadTask(sessionOf(hold.run), before.id);
    if (['pending', 'ready', 'running', 'stopped'].includes(task.statusOf(task.step(id)))) continue;
    const reason =
      id !== own.id
        ? `The agent of step ${own.id} went on to step ${id}, which needs a fresh one.`
        : `The ${isJudge ? 'judge handed in work of its own' : 'builder judged its own work'}, which does not count.`;
    if (isClosed(task.context))
      throw new OwlError('agent_failed', `${reason} The task is closed, so this cannot be undone.`, {
        fix: `owl log ${task.id}`,
      });
    // Finishing the task ended the claim.
    const isFinished = outwardStatus(task.snapshot) !== 'open';
    if (isFinished) hold.token = undefined;
    await hold.call(reopenStep, { task: task.id, step: id, reason });
    if (isFinished) await hold.take();
  }
}

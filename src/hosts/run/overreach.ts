import { OwlError } from '../../errors.js';
import { ANSWERS, oversteps } from '../../machine/permissions.js';
import { isClosed, outwardStatus } from '../../machine/state.js';
import { isOwn } from '../../operations/engine/claims.js';
import reopenStep from '../../operations/steps/reopen.js';
import { actorOf, type Assignment, reload } from './assignment.js';
import { reading, sessionOf } from './context.js';

/** Reopens each step that an agent finished or judged without having been started for that. */
export async function undoOverreach(assignment: Assignment): Promise<void> {
  const { hold, task: before, step: own, isJudge } = assignment;
  const [log, claim] = await reading(
    hold.run,
    async ({ store }) => [await store.events(before.id), await store.claim(before.id)] as const,
  );
  const events = log.slice(before.record.last_event.seq);
  // What was done under a later claim is no overreach of this agent.
  const isHeld = claim && isOwn(sessionOf(hold.run, hold.token), claim);
  const successor = !isHeld && events.find(({ type, by }) => ANSWERS.includes(type) && by !== actorOf(assignment));
  if (successor)
    throw new OwlError('lease_lost', `The claim on ${before.id} ran out, and ${successor.by} went on with it.`);
  const foreign = events.flatMap((event) =>
    'step' in event && oversteps({ task: before.id, step: own.id, isJudge }, before.id, event) ? [event.step] : [],
  );
  for (const id of new Set(foreign)) {
    const task = await reload(hold);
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

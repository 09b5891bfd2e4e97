import { bareCard } from '../../machine/card.js';
import type { Headroom } from '../continuity/brackets.js';
import { availableTasks } from '../engine/choice.js';
import { isOthers } from '../engine/claims.js';
import { boundId, currentId, setCurrent } from '../engine/current.js';
import { loadTask, unlessBroken } from '../engine/load.js';
import { promotionCard } from '../engine/next-card.js';
import { type Next, whatNext } from '../engine/outcome.js';
import { waitingOn } from '../engine/waiting.js';
import { invalid, operation } from '../operation.js';
import type { Session } from '../session.js';

async function choose(session: Session, start: boolean | undefined): Promise<Next> {
  const id = currentId(session);
  const isFree = id && !isOthers(session, await session.store.claim(id));
  const current = isFree ? await unlessBroken(loadTask(session, id)) : undefined;
  if (current?.summary.status === 'open' && (await waitingOn(session, current.record)).length === 0)
    return whatNext(current, start);

  for await (const { task, card } of availableTasks(session)) {
    if (!card.step_id) return { action: promotionCard(task.id) };
    if (start) setCurrent(session, task.id);
    return whatNext(task, start);
  }
  if (
    current &&
    current.summary.status !== 'abandoned' &&
    !(current.summary.status === 'done' && current.summary.archived_at)
  )
    return whatNext(current);
  const { anyOpen, waiting } = await session.store.census();
  if (waiting)
    return {
      action: bareCard(
        'no_available_task',
        null,
        `No task has work for an agent. Waiting for a person: ${waiting}.`,
        'owl inbox',
      ),
    };
  if (anyOpen)
    return { action: bareCard('no_available_task', null, 'Every open task is claimed or blocked.', 'owl task list') };
  return { action: bareCard('no_available_task', null, 'There is no open task.', 'owl task create --title <title>') };
}

export default operation({
  summary: 'Show the one next action.',
  description:
    'With no task named it takes the current one. If that is finished, blocked or claimed, it takes the most important task that has work.',
  access: 'works',
  input: {
    task: { type: 'string', about: "A task's id, or the start of it." },
    start: { type: 'boolean', about: 'Also start the step, and return its bundle. Without this, nothing changes.' },
    context_left: {
      type: 'integer',
      min: 0,
      about: "The percentage of the agent's context that is free. Adds advice, and below 20 routes to a handoff.",
    },
  },
  async run(session, { task, start, context_left }): Promise<Next & { context?: Headroom }> {
    const find = async (starts: boolean | undefined) =>
      (task ?? boundId(session)) ? whatNext(await loadTask(session, task), starts) : choose(session, starts);
    if (context_left === undefined) return find(start);
    if (context_left > 100) throw invalid('"context_left" is a percentage, from 0 to 100.');
    const { headroomOf, towardsHandoff } = await import('../continuity/brackets.js');
    const context = headroomOf(context_left);
    if (context.bracket !== 'critical') return { ...(await find(start)), context };
    return { action: towardsHandoff((await find(false)).action), context };
  },
});

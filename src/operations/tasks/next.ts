import { bareCard } from '../../machine/card.js';
import { availableTasks, waitsForPerson } from '../engine/choice.js';
import { isOthers } from '../engine/claims.js';
import { boundId, currentId, setCurrent } from '../engine/current.js';
import { kinOf, loadTask, unlessBroken } from '../engine/load.js';
import { promotionCard } from '../engine/next-card.js';
import { type Next, whatNext } from '../engine/outcome.js';
import { waitingOn } from '../engine/waiting.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';

async function choose(session: Session, start: boolean | undefined): Promise<Next> {
  const id = currentId(session);
  const isFree = id && !isOthers(session, await session.store.claim(id));
  const current = isFree ? await unlessBroken(loadTask(session, id)) : undefined;
  if (current?.summary.status === 'open' && (await waitingOn(session, current.record)).length === 0)
    return whatNext(current, start);

  const kin = await kinOf(session);
  for await (const { task, card } of availableTasks(session, kin)) {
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
  const open = kin.rows.filter(({ status }) => status === 'open');
  const waiting = open.filter(({ at }) => Object.values(at).some(waitsForPerson)).length;
  if (waiting)
    return {
      action: bareCard(
        'no_available_task',
        null,
        `No task has work for an agent. Waiting for a person: ${waiting}.`,
        'owl inbox',
      ),
    };
  if (open.length)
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
  },
  run: async (session, { task, start }) =>
    (task ?? boundId(session)) ? whatNext(await loadTask(session, task), start) : choose(session, start),
});

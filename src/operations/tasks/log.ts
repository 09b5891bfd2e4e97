import { voidIds } from '../../machine/replay.js';
import { resolveId } from '../engine/current.js';
import { page, pageOf, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Show a task's events: the latest 50, oldest first.",
  access: 'reads',
  input: { task, ...page },
  async run(session, input) {
    const id = await resolveId(session, input.task);
    const logged = await session.store.events(id);
    const voided = voidIds(logged);
    const events = logged.map(({ state, ...event }, position) => ({
      seq: position + 1,
      ...event,
      ...(voided.has(event.id) && { voided: true }),
    }));
    return { task_id: id, events: pageOf(events.reverse(), input).reverse(), total: logged.length };
  },
});

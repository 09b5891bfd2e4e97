import { idPrefix } from '../../store/task-id.js';
import { changeTask } from '../engine/change.js';
import { resolveId } from '../engine/current.js';
import { loadTask } from '../engine/load.js';
import { taskOutcome } from '../engine/outcome.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Stop a task waiting for another.',
  access: 'works',
  input: { task, on: { type: 'string', required: true, about: 'The task that it waits for.' } },
  async run(session, input) {
    const loaded = await loadTask(session, input.task);
    // A dependency whose task is gone can still be removed by its full id.
    const dependency =
      loaded.record.blocked_by.find((id) => id === idPrefix(input.on)) ?? (await resolveId(session, input.on));
    const result = await changeTask(loaded, (fresh) => {
      const { blocked_by } = fresh.record;
      if (blocked_by.includes(dependency))
        fresh.send({ type: 'task.updated', blocked_by: blocked_by.filter((id) => id !== dependency) });
    });
    return { blocked_by: result.task.record.blocked_by, ...(await taskOutcome(result)) };
  },
});

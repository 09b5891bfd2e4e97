import { changeTask } from '../engine/change.js';
import { resolveId } from '../engine/current.js';
import { refuseCycle } from '../engine/dependencies.js';
import { loadTask } from '../engine/load.js';
import { taskOutcome } from '../engine/outcome.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Make a task wait until another is done or abandoned.',
  access: 'works',
  input: { task, on: { type: 'string', required: true, about: 'The task to wait for.' } },
  async run(session, input) {
    const dependency = await resolveId(session, input.on);
    const result = await changeTask(await loadTask(session, input.task), async (fresh) => {
      const { blocked_by } = fresh.record;
      if (blocked_by.includes(dependency)) return;
      refuseCycle((await session.store.list({ linkedTo: [dependency] })).rows, fresh.summary, dependency);
      fresh.send({ type: 'task.updated', blocked_by: [...blocked_by, dependency] });
    });
    return { blocked_by: result.task.record.blocked_by, ...(await taskOutcome(result)) };
  },
});

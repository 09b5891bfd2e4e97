import { sendTo } from '../engine/change.js';
import { loadTask } from '../engine/load.js';
import { taskOutcome } from '../engine/outcome.js';
import { task } from '../fields.js';
import { operation, requirePerson } from '../operation.js';

export default operation({
  summary: 'Give up a task and its open descendants. Their files stay.',
  access: 'works',
  input: { task, reason: { type: 'string', about: 'Why.' } },
  async run(session, { task: id, reason }) {
    requirePerson(session);
    return taskOutcome(await sendTo(await loadTask(session, id), { type: 'task.abandoned', reason }));
  },
});

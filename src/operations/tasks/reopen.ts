import { openTask, sendTo } from '../engine/change.js';
import { taskOutcome } from '../engine/outcome.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Take up an abandoned task where it was left.',
  access: 'works',
  input: { task },
  async run(session, input) {
    const opened = await openTask(session, input.task, { fromAfar: true });
    return taskOutcome(await sendTo(opened, { type: 'task.reopened', tree: opened.tree }));
  },
});

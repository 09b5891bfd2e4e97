import { setCurrent } from '../engine/current.js';
import { loadTask } from '../engine/load.js';
import { whatNext } from '../engine/outcome.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Make a task the current one in this checkout.',
  access: 'writes',
  input: { task: { type: 'string', required: true, about: "A task's id, or the start of it." } },
  async run(session, input) {
    const task = await loadTask(session, input.task);
    setCurrent(session, task.id);
    return { task_id: task.id, task: task.summary, ...(await whatNext(task)) };
  },
});

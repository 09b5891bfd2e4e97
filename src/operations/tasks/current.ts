import { loadTask } from '../engine/load.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Show the task that commands use when none is named.',
  access: 'reads',
  input: {},
  async run(session) {
    const { id, summary } = await loadTask(session, undefined);
    return { task_id: id, task: summary };
  },
});

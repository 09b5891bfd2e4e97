import { loadTask } from '../engine/load.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Show a task's stored record, snapshot included.",
  access: 'reads',
  input: { task },
  async run(session, input) {
    const { record, summary, stored } = await loadTask(session, input.task);
    return { task: { ...record, status: summary.status }, folder: stored.folder };
  },
});

import { loadTask, recordIfSound } from '../engine/load.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';
import { statusOf } from '../tasks/status.js';
import { evidenceOf, exhibitsOf } from './exhibits.js';

export default operation({
  summary: "Show a task's status with its artifacts, its checks' output, and its relatives by name.",
  access: 'reads',
  input: { task },
  async run(session, input) {
    const loaded = await loadTask(session, input.task);
    const { record, workflow, context } = loaded;
    const { task: summary, claim, action } = await statusOf(loaded, 0);
    const named = async (other: string) => ({
      id: other,
      title: (await recordIfSound(session, other))?.title ?? other,
    });
    const depends_on = [];
    for (const other of record.blocked_by) depends_on.push(await named(other));
    return {
      task: summary,
      claim,
      action,
      spent: context.spent,
      budget: workflow.definition.budget,
      parent: record.parent_id === undefined ? undefined : await named(record.parent_id),
      depends_on,
      steps: await evidenceOf(loaded),
      artifacts: exhibitsOf(loaded, workflow.artifacts.keys()),
    };
  },
});

import { childrenFinished, outwardStatus } from '../../machine/state.js';
import { needsPerson } from '../../store/rows.js';
import { loadTask } from '../engine/load.js';
import type { Task } from '../engine/task.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

function stateOf({ snapshot, summary }: Task) {
  const status = outwardStatus(snapshot);
  return status !== 'open' ? status : needsPerson(summary) ? 'blocked' : 'in_progress';
}

export default operation({
  summary: "Sum up a composite task's children.",
  description:
    'The aggregate is ready once every child is finished and one is done, done once they are archived, blocked while one waits for a person, and otherwise open.',
  access: 'reads',
  input: { task },
  async run(session, input) {
    const parent = await loadTask(session, input.task);
    if (parent.workflow.kind !== 'composite_task')
      throw parent.error({
        code: 'parent_not_composite',
        message: `${parent.id} is not a composite task.`,
        fix: 'owl status <task>',
      });
    const by_child = [
      ...parent.children.map((child) => ({
        id: child.id,
        title: child.record.title,
        status: child.summary.status,
        state: stateOf(child),
      })),
      ...parent.damaged.map((id) => ({ id, title: '', status: null, state: 'damaged' })),
    ];
    const by_state: Record<string, number> = {};
    for (const { state } of by_child) by_state[state] = (by_state[state] ?? 0) + 1;
    const finished = parent.summary.archived_at ? 'done' : 'ready';
    const aggregate = childrenFinished(parent.context)
      ? finished
      : (by_state.blocked ?? by_state.damaged)
        ? 'blocked'
        : 'open';
    return { task_id: parent.id, aggregate, by_child, by_state, total: by_child.length };
  },
});

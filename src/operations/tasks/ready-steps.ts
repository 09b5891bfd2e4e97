import { stepCards } from '../../machine/card.js';
import type { Step } from '../../workflow/workflow.js';
import { variantOf } from '../engine/bundle.js';
import { loadTask } from '../engine/load.js';
import { circumstancesOf } from '../engine/next-card.js';
import type { Task } from '../engine/task.js';
import * as fields from '../fields.js';
import { operation } from '../operation.js';

/** What an orchestrator needs in order to route a step. */
export function routingOf(task: Task, step: Step) {
  const { id, title, skill, session_type, tier, optional, variants, requires, creates } = step;
  return {
    id,
    title,
    status: task.statusOf(step),
    skill,
    session_type,
    model_tier: tier,
    optional,
    variants_keys: variants,
    variant: variantOf(task, step),
    requires,
    creates,
  };
}

export default operation({
  summary: 'List the steps of a task that can be started now.',
  access: 'reads',
  input: { task: fields.task },
  async run(session, input) {
    const task = await loadTask(session, input.task);
    const cards =
      task.summary.status === 'open'
        ? stepCards(task.id, task.workflow, task.snapshot, await circumstancesOf(task))
        : [];
    const steps = cards.flatMap(({ kind, step_id }) =>
      kind === 'dispatch_step' && step_id ? [routingOf(task, task.step(step_id))] : [],
    );
    return {
      task_id: task.id,
      workflow: task.workflow.id,
      ready: steps.filter(({ status }) => status === 'ready'),
      running: steps.filter(({ status }) => status === 'running'),
    };
  },
});

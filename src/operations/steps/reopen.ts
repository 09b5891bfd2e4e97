import { openTask, sendTo } from '../engine/change.js';
import { stepOutcome } from '../engine/outcome.js';
import { strayedSteps } from '../engine/scope.js';
import { next, step, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Do a step again. Every step after it is reset, and loses its evidence and approvals.',
  access: 'works',
  input: { task, step, reason: { type: 'string', about: 'What is to change. The next bundle holds it.' }, next },
  async run(session, input) {
    const opened = await openTask(session, input.task, { fromAfar: true });
    const named = opened.step(input.step);
    const result = await sendTo(opened, {
      type: 'step.reopened',
      step: named.id,
      reason: input.reason,
      tree: opened.tree,
      strayed: await strayedSteps(opened),
    });
    const reopened = [named.id, ...named.descendants].filter(
      (id) => opened.snapshot.value.steps[id] !== result.task.snapshot.value.steps[id],
    );
    return { reopened, ...(await stepOutcome(result, named, input.next)) };
  },
});

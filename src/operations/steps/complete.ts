import { finishStep } from '../engine/action.js';
import { openTask } from '../engine/change.js';
import { checkOutputs, submitStep } from '../engine/submission.js';
import { next, step, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Hand a step in. Owl checks its artifacts, its write scope and its gates, and carries out its action.',
  description: 'An invalid artifact or a write out of scope costs nothing. A failed gate costs an attempt.',
  access: 'works',
  input: { task, step, next },
  async run(session, input) {
    const opened = await openTask(session, input.task, {
      step: input.step,
      async meanwhile(early) {
        await checkOutputs(early, early.step(input.step)).catch(() => undefined);
        // By now git has found the changes. It is started again to hash them, while the step's region is compiled.
        await new Promise(setImmediate);
        await new Promise(setImmediate);
        return early.objection({ type: 'step.started', step: input.step });
      },
    });
    const named = opened.step(input.step);
    return finishStep(await submitStep(opened, named), named, input.next);
  },
});

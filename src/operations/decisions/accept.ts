import { finishStep } from '../engine/action.js';
import { openTask } from '../engine/change.js';
import { checkOutputs, submitStep } from '../engine/submission.js';
import { step, task } from '../fields.js';
import { operation } from '../operation.js';
import { seen, sendIfSeen } from './seen.js';

export default operation({
  summary: "Take a step's edited artifact or changed check, and run its gates again. Later steps keep their work.",
  access: 'decides',
  input: { task, step, seen },
  async run(session, input) {
    const opened = await openTask(session, input.task);
    const named = opened.step(input.step);
    if (input.seen !== undefined) {
      // The outputs are read first, so the submission holds those that were seen. It is refused if the step moves on.
      await checkOutputs(opened, named);
      await sendIfSeen(opened, named, input.seen);
    }
    return finishStep(await submitStep(opened, named, { accept: true }), named);
  },
});

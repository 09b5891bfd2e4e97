import { finishStep } from '../engine/action.js';
import { openTask } from '../engine/change.js';
import { submitStep } from '../engine/submission.js';
import { step, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Take a step's edited artifact or changed check, and run its gates again. Later steps keep their work.",
  access: 'decides',
  input: { task, step },
  async run(session, input) {
    const opened = await openTask(session, input.task);
    const named = opened.step(input.step);
    return finishStep(await submitStep(opened, named, { accept: true }), named);
  },
});

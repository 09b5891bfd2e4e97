import { finishStep } from '../engine/action.js';
import { answerFacts } from '../engine/answer.js';
import { openTask } from '../engine/change.js';
import { next, step, task } from '../fields.js';
import { operation } from '../operation.js';
import { seen, sendIfSeen } from './seen.js';

export default operation({
  summary: 'Approve a step that waits for a person.',
  description: 'It is refused if the work has changed since it was handed in.',
  access: 'decides',
  input: { task, step, reason: { type: 'string', about: 'A remark for the log.' }, next, seen },
  async run(session, input) {
    const opened = await openTask(session, input.task, { step: input.step, fromAfar: true });
    const named = opened.step(input.step);
    const facts = answerFacts(opened, named, 'approve');
    return finishStep(
      await sendIfSeen(opened, named, input.seen, { type: 'step.approved', reason: input.reason, ...facts }),
      named,
      input.next,
    );
  },
});

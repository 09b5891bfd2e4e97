import { outputHashes } from '../engine/artifact-files.js';
import { openTask } from '../engine/change.js';
import { stepOutcome } from '../engine/outcome.js';
import { step, task } from '../fields.js';
import { operation } from '../operation.js';
import { seen, sendIfSeen } from './seen.js';

export default operation({
  summary: 'Send back a step that waits for a person. It costs no attempt.',
  access: 'decides',
  input: {
    task,
    step,
    reason: { type: 'string', required: true, about: 'What is to change. The next bundle holds it.' },
    seen,
  },
  async run(session, input) {
    const opened = await openTask(session, input.task, { fromAfar: true });
    const named = opened.step(input.step);
    const facts = { tree: opened.tree, artifacts: outputHashes(opened, named) };
    return stepOutcome(
      await sendIfSeen(opened, named, input.seen, {
        type: 'step.rejected',
        step: named.id,
        reason: input.reason,
        ...facts,
      }),
      named,
    );
  },
});

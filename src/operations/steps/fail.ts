import { hashText } from '../../hash.js';
import { outputHashes } from '../engine/artifact-files.js';
import { openTask, sendTo } from '../engine/change.js';
import { stepOutcome } from '../engine/outcome.js';
import { strayedSteps } from '../engine/scope.js';
import { stepOrCurrent, taskAndPart } from '../engine/target.js';
import { cardStep, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Give up on this attempt at a step. It costs an attempt, like a failed gate.',
  access: 'works',
  input: {
    task,
    step: cardStep,
    reason: { type: 'string', required: true, about: 'What stood in the way. The next bundle holds it.' },
  },
  async run(session, { reason, ...input }) {
    const named = await taskAndPart(session, input.task, input.step, 'steps');
    const opened = await openTask(session, named.task);
    const step = stepOrCurrent(opened, named.part);
    const facts = { tree: opened.tree, artifacts: outputHashes(opened, step), strayed: await strayedSteps(opened) };
    return stepOutcome(
      await sendTo(opened, { type: 'step.failed', step: step.id, reason, signature: hashText(reason), ...facts }),
      step,
    );
  },
});

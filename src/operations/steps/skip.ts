import { driftedArtifacts } from '../engine/artifact-files.js';
import { openTask, sendTo } from '../engine/change.js';
import { stepOutcome } from '../engine/outcome.js';
import { strayedSteps } from '../engine/scope.js';
import { waitingOn } from '../engine/waiting.js';
import { next, step, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Skip an optional step.',
  access: 'works',
  input: { task, step, reason: { type: 'string', required: true, about: 'Why the step is not needed.' }, next },
  async run(session, input) {
    const opened = await openTask(session, input.task, { step: input.step, fromAfar: true });
    const named = opened.step(input.step);
    const facts = {
      tree: opened.tree,
      drifted: driftedArtifacts(opened),
      waiting_on: await waitingOn(session, opened.record),
      strayed: await strayedSteps(opened),
    };
    return stepOutcome(
      await sendTo(opened, { type: 'step.skipped', step: named.id, reason: input.reason, ...facts }),
      named,
      input.next,
    );
  },
});

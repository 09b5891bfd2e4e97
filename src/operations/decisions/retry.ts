import { outputHashes } from '../engine/artifact-files.js';
import { openTask } from '../engine/change.js';
import { changedChecks } from '../engine/checks.js';
import { stepOutcome } from '../engine/outcome.js';
import { step, task } from '../fields.js';
import { operation } from '../operation.js';
import { seen, sendIfSeen } from './seen.js';

export default operation({
  summary: "Renew a stopped step's attempts, and the task's budget if that is spent.",
  description: "The task also takes the config's present command for each of the step's checks.",
  access: 'decides',
  input: {
    task,
    step,
    reason: { type: 'string', about: 'Advice for the next attempt. The next bundle holds it.' },
    seen,
  },
  async run(session, input) {
    const opened = await openTask(session, input.task, { fromAfar: true });
    const named = opened.step(input.step);
    const checks = changedChecks(opened, named);
    const result = await sendIfSeen(opened, named, input.seen, {
      type: 'step.retried',
      step: named.id,
      reason: input.reason,
      checks,
      tree: opened.tree,
      artifacts: outputHashes(opened, named),
    });
    return { checks, ...(await stepOutcome(result, named)) };
  },
});

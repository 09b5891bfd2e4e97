import { waivable } from '../../machine/assessment.js';
import { finishStep } from '../engine/action.js';
import { artifactInvalid } from '../engine/artifact-checks.js';
import { openTask } from '../engine/change.js';
import { stepOutcome } from '../engine/outcome.js';
import { draftSubmission, submitStep } from '../engine/submission.js';
import { step, task } from '../fields.js';
import { operation } from '../operation.js';
import { seen, sendIfSeen } from './seen.js';

export default operation({
  summary: "Pass a step's one failed or unconfigured gate, and go on with its other gates.",
  description:
    'The waiver lapses if the work changes. Where the step is refused for changes outside its scope, it excuses those instead, and the step is then completed as usual.',
  access: 'decides',
  input: { task, step, reason: { type: 'string', required: true, about: 'Why the gate need not pass.' }, seen },
  async run(session, input) {
    const opened = await openTask(session, input.task);
    const named = opened.step(input.step);
    const { draft, artifacts } = await draftSubmission(opened, named);
    const gate = waivable({ step: named.id, gates: named.gates }, opened.context, draft);
    const hashes = Object.fromEntries(
      artifacts.map(({ key, facts: { hash, invalid } }) => [
        key,
        { hash, invalid: gate === 'scope' ? undefined : invalid },
      ]),
    );
    const request = {
      type: 'step.waived',
      step: named.id,
      gate,
      reason: input.reason,
      tree: opened.tree,
      artifacts: hashes,
      outside: draft.outside?.slice(0, 200),
    } as const;
    if (opened.objection(request)?.guard === 'artifactsValid') throw artifactInvalid(opened, artifacts);
    const waived = await sendIfSeen(opened, named, input.seen, request);
    if (!waived.changed) return { waived: undefined, ...(await finishStep(waived, named)) };
    if (gate === 'scope') return { waived: gate, ...(await stepOutcome(waived, named)) };
    return { waived: gate, ...(await finishStep({ ...(await submitStep(waived.task, named)), changed: true }, named)) };
  },
});

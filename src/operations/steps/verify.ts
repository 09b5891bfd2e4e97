import { assess } from '../../machine/assessment.js';
import { refusesTrial, refusesTried } from '../../machine/permissions.js';
import { summariseGate } from '../../workflow/gate.js';
import { artifactInvalid } from '../engine/artifact-checks.js';
import { openTask } from '../engine/change.js';
import { failureError } from '../engine/failure.js';
import { uncheckedOf } from '../engine/outcome.js';
import { draftSubmission, runCommands } from '../engine/submission.js';
import { stepOrCurrent, taskAndPart } from '../engine/target.js';
import { cardStep, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Try a step's mechanical gates, scope and artifacts. Nothing is recorded, and it costs no attempt.",
  access: 'works',
  input: { task, step: cardStep },
  async run(session, input) {
    const named = await taskAndPart(session, input.task, input.step, 'steps');
    const opened = await openTask(session, named.task);
    const { context } = opened;
    const step = stepOrCurrent(opened, named.part);
    const { draft, artifacts } = await draftSubmission(opened, step);
    const refusal = refusesTrial(step, context, draft);
    if (refusal) throw opened.error(refusal, step.id);

    const tried = await runCommands(opened, step, draft, '.verify');
    const { evidence, failed } = assess({ step: step.id, gates: step.gates }, context, tried);
    if (failed)
      throw failureError(
        opened,
        failed.failure,
        tried.commands,
        `Mend the cause, then run: owl verify ${opened.id} ${step.id}`,
        {},
      );
    const written = artifacts.filter(({ exists }) => exists);
    if (written.some(({ valid }) => !valid)) throw artifactInvalid(opened, written);
    const stale = refusesTried(step, opened.workflow, context, tried);
    if (stale) throw opened.error(stale, step.id);
    return {
      task_id: opened.id,
      step_id: step.id,
      gates: step.gates.map((gate, position) => ({
        ...summariseGate(gate),
        ...(evidence[position] ?? { result: null }),
        at: undefined,
      })),
      unwritten: artifacts.filter(({ exists, valid }) => !exists && !valid).map(({ key }) => key),
      unchecked: uncheckedOf(opened, step),
    };
  },
});

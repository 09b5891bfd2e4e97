import { bundleOf } from '../engine/bundle.js';
import { openTask } from '../engine/change.js';
import { checkVariant } from '../engine/creation.js';
import { startStep, stepOutcome } from '../engine/outcome.js';
import { stepOrCurrent, taskAndPart } from '../engine/target.js';
import { cardStep, task } from '../fields.js';
import { operation, requirePerson } from '../operation.js';

export default operation({
  summary: 'Start a step, and return its bundle.',
  access: 'works',
  input: {
    task,
    step: cardStep,
    variant: { type: 'string', about: "The variant of the step's prompt." },
    force: { type: 'boolean', about: 'Start without code that is still on another machine. This is for a person.' },
  },
  async run(session, input) {
    if (input.force) requirePerson(session);
    const named = await taskAndPart(session, input.task, input.step, 'steps');
    const opened = await openTask(session, named.task);
    const step = stepOrCurrent(opened, named.part);
    if (input.variant !== undefined) checkVariant(opened.workflow, step.id, input.variant);
    // A bundle that cannot be built leaves the step as it was.
    const bundle = await bundleOf(opened, step, input.variant);
    return { ...(await stepOutcome(await startStep(opened, step, input.variant, input.force), step)), bundle };
  },
});

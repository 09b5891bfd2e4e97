import { type Scope, type Step, type Workflow, worksOnCode } from '../workflow/workflow.js';
import { type Context, recordOf } from './state.js';

/** The scopes of the other steps that worked on the code, or still do, since this step's baseline. */
export function sharedScopes(step: Step, workflow: Workflow, context: Context): Scope[] {
  const { alongside = Infinity } = recordOf(context, step.id);
  const together = [...workflow.steps.values()].filter(({ id }) => {
    const { begun, reached, settled, hand_in = 0 } = recordOf(context, id);
    return id !== step.id && !step.ancestors.includes(id) && (hand_in >= alongside || (begun && reached && !settled));
  });
  return together.filter(worksOnCode).map(({ scope }) => scope ?? { protect: [] });
}

import type { Card } from '../../machine/card.js';
import { diffOf } from '../../operations/engine/judge-bundle.js';
import { loadTask } from '../../operations/engine/load.js';
import type { Task } from '../../operations/engine/task.js';
import showStep from '../../operations/steps/show.js';
import { type Step, worksOnCode } from '../../workflow/workflow.js';
import { patiently, reading } from './context.js';
import type { Hold } from './hold.js';
import { builderInstructions, judgeInstructions } from './instructions.js';

/** One card, as the run found it. */
export interface Assignment {
  hold: Hold;
  card: Card;
  task: Task;
  step: Step;
  isJudge: boolean;
  readOnly: boolean;
  /** When the turn began. */
  began: number;
}

/** Who acted, for the log. */
export const actorOf = ({ hold: { run }, isJudge }: Assignment) =>
  `${run.agent.name} (${isJudge ? 'judge' : 'builder'})${run.worker ? ` at ${run.worker.name}` : ''}`;

/** The task as it is now. */
export const reload = ({ run, task }: Hold) => reading(run, (session) => loadTask(session, task));

/** The key of the list of children that a step of a composite task writes. */
export function decompositionOf({ task: { workflow }, step }: Assignment): string | undefined {
  return workflow.kind === 'composite_task'
    ? step.creates.find((key) => workflow.artifacts.get(key)?.type === 'decomposition')
    : undefined;
}

/** What an agent reads on stdin. Undefined where the step has no work for one. */
export async function inputFor(assignment: Assignment): Promise<object | undefined> {
  const { hold, card, task, step, isJudge, readOnly } = assignment;
  const { bundle } = await hold.call(showStep, { task: task.id, step: step.id });
  if (isJudge) return { instructions: judgeInstructions, action: card, ...bundle };
  if ('criteria' in bundle || !['ready', 'running'].includes(task.statusOf(step))) return undefined;
  // The prompt of a plain archive step is about what to tell a person.
  const hasPrompt = (step.action !== 'archive' || worksOnCode(step)) && (bundle.context || bundle.overlays.length > 0);
  if (step.action && !hasPrompt && step.creates.length === 0 && !bundle.last_failure) return undefined;
  return {
    instructions: builderInstructions(step, readOnly, decompositionOf(assignment) !== undefined),
    action: card,
    ...bundle,
    // A reader has no shell to ask git with.
    ...(readOnly && { diff: await patiently(hold.run, () => diffOf(task, task.tree)) }),
  };
}

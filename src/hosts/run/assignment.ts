import { join } from 'node:path';
import type { Card } from '../../machine/card.js';
import type { Task } from '../../operations/engine/task.js';
import { workingTreeOf } from '../../operations/engine/workspace.js';
import showStep from '../../operations/steps/show.js';
import { looksSecret, withoutSecrets } from '../../system/secrets.js';
import { type Step, worksOnCode } from '../../workflow/workflow.js';
import type { Hold } from './hold.js';
import { builderInstructions, judgeInstructions } from './instructions.js';

const DIFF_BYTES = 100_000;

/** One card, as the run found it. */
export interface Assignment {
  hold: Hold;
  card: Card;
  task: Task;
  step: Step;
  isJudge: boolean;
  readOnly: boolean;
}

/** Who acted, for the log. */
export const actorOf = ({ hold, isJudge }: Assignment) => `${hold.run.agent.name} (${isJudge ? 'judge' : 'builder'})`;

/** The key of the list of children that a step of a composite task writes. */
export function decompositionOf({ task: { workflow }, step }: Assignment): string | undefined {
  return workflow.kind === 'composite_task'
    ? step.creates.find((key) => workflow.artifacts.get(key)?.type === 'decomposition')
    : undefined;
}

/** A reader has no shell to ask git with. */
async function diffSoFar({ session, record, context: { base } }: Task) {
  const tree = await workingTreeOf(session, record);
  const now = await tree?.snapshot();
  if (!tree || !base || !now) return undefined;
  const files = await tree.changed(base, now);
  const withheld = files.filter((path) => looksSecret(join(tree.repository.folder, path)));
  const patch = await tree.patch(base, now, withheld, DIFF_BYTES);
  return {
    files: files.slice(0, 500),
    patch: withoutSecrets(patch).slice(0, DIFF_BYTES),
    truncated: Buffer.byteLength(patch) >= DIFF_BYTES,
  };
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
    ...(readOnly && { diff: await diffSoFar(task) }),
  };
}

import { OwlError } from '../../errors.js';
import { actsHere } from '../../machine/checkouts.js';
import { portable } from '../../project/containment.js';
import type { Step } from '../../workflow/workflow.js';
import { driftedArtifacts, outputHashes } from './artifact-files.js';
import { type Changed, changeTask } from './change.js';
import { checkClaim } from './claims.js';
import type { Committed } from './commit-action.js';
import { type StepOutcome, stepOutcome } from './outcome.js';
import { planPublication, type Published } from './publication.js';
import { type HandIn, submitStep } from './submission.js';
import type { Task } from './task.js';
import { workingTreeOf } from './workspace.js';

export interface Performed extends Partial<Committed> {
  results?: Published[];
  archived_to?: string;
}

const actedOn = (task: Task, step: Step) =>
  ({
    type: 'step.acted',
    step: step.id,
    tree: task.tree,
    artifacts: outputHashes(task, step),
    drifted: driftedArtifacts(task),
  }) as const;

async function publish(opened: Task, step: Step): Promise<Changed & Performed> {
  let results: Published[] = [];
  const changed = await changeTask(opened, async (task, transaction) => {
    const { writes, documents, ...plan } = await planPublication(task);
    const tree = task.tree && writes.size > 0 ? await workingTreeOf(task.session, task.record) : undefined;
    const after = await tree?.snapshot(
      new Map([...writes].map(([path, text]) => [portable(tree.repository.folder, path), text])),
    );
    if (!task.send({ ...actedOn(task, step), documents, ...(after && { tree_before: task.tree, tree: after }) }))
      return;
    for (const [path, text] of writes) transaction.write(path, text);
    results = plan.results;
    opened.tree = after ?? task.tree;
  });
  changed.task.tree = opened.tree;
  return { ...changed, results };
}

async function perform(task: Task, step: Step): Promise<Changed & Performed> {
  const objection = task.objection(actedOn(task, step));
  if (objection) throw task.error(objection, step.id);
  await checkClaim(task.session, task.id);
  if (step.action === 'publish') return publish(task, step);
  if (step.action === 'archive') {
    const result = await changeTask(task, (fresh) => fresh.send(actedOn(fresh, step)));
    return { ...result, archived_to: result.task.context.archived_at && result.task.stored.folder };
  }
  const { commitTask, pushTask } = await import('./commit-action.js');
  const { plan, ...result } = await commitTask(task, step, actedOn(task, step));
  return { ...result, changed: true, ...(await pushTask(result.task, step, plan)) };
}

/** Carries out the step's action if its last gate has passed, and says what comes next. */
export async function finishStep(result: Changed, step: Step, start?: boolean): Promise<StepOutcome & Performed> {
  const status = result.task.statusOf(step);
  if (!actsHere(result.task, step)) return stepOutcome(result, step, start);
  if (status === 'acting') {
    const { task, changed, ...performed } = await perform(result.task, step);
    return { ...performed, ...(await stepOutcome({ task, changed }, step, start)) };
  }
  const owesPush = status === 'done' && step.action === 'commit';
  const pushed = owesPush ? await (await import('./commit-action.js')).pushTask(result.task, step, undefined) : {};
  return { ...pushed, ...(await stepOutcome(result, step, start)) };
}

export function stepWithAction(task: Task, action: Step['action']): Step | undefined {
  return [...task.workflow.steps.values()].find((step) => step.action === action);
}

export function requireAction(task: Task, action: NonNullable<Step['action']>): Step {
  const step = stepWithAction(task, action);
  if (!step)
    throw task.error({
      code: 'no_such_action',
      message: `The workflow ${task.workflow.id} has no step with "action: ${action}".`,
      fix: 'owl status <task>',
    });
  return step;
}

/** Completes a step that was named by its action. */
export async function completeAction(
  task: Task,
  step: Step,
  handIn: HandIn,
  start?: boolean,
): Promise<StepOutcome & Performed> {
  try {
    return await finishStep(await submitStep(task, step, handIn), step, start);
  } catch (error) {
    if (!(error instanceof OwlError) || error.details.guard !== 'requiresMet') throw error;
    const incomplete_steps = (error.details.waiting_for as string[]).map((id) => ({
      id,
      status: task.snapshot.value.steps[id],
    }));
    throw task.error({
      ...error.toJSON(),
      code: 'workflow_incomplete',
      details: { ...error.details, incomplete_steps },
    });
  }
}

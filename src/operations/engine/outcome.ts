import { OwlError } from '../../errors.js';
import type { Card } from '../../machine/card.js';
import { awaitsStart } from '../../machine/checkouts.js';
import type { StepStatus } from '../../machine/state.js';
import { chooseSkill } from '../../project/skills.js';
import type { Step } from '../../workflow/workflow.js';
import { driftedArtifacts } from './artifact-files.js';
import { type Bundle, bundleOf } from './bundle.js';
import { type Changed, changeTask, openTask } from './change.js';
import { unpinnedChecks } from './checks.js';
import type { JudgeBundle } from './judge-bundle.js';
import { isWork, nextCard } from './next-card.js';
import type { Task } from './task.js';
import { waitingOn } from './waiting.js';

export async function startStep(opened: Task, step: Step, variant?: string, force?: boolean): Promise<Changed> {
  const { session } = opened;
  const rebased = opened.record.slice && (await (await import('./slices.js')).catchUpSlice(opened));
  return changeTask(opened, async (task) => {
    const { skill, missing } = chooseSkill(session.project.root, session.env, step.uses);
    const facts = {
      tree: task.tree,
      drifted: driftedArtifacts(task),
      waiting_on: await waitingOn(session, task.record),
    };
    task.send({
      type: 'step.started',
      step: step.id,
      variant,
      rebased,
      without_code: force && task.abroad.lacking ? true : undefined,
      checks: session.options.via === 'run' ? unpinnedChecks(task) : undefined,
      ...facts,
      uses: step.uses.length ? { skill, missing } : undefined,
    });
  });
}

async function bundleFor(task: Task, step: Step): Promise<Bundle | JudgeBundle> {
  return task.statusOf(step) === 'judging'
    ? (await import('./judge-bundle.js')).judgeBundleOf(task, step)
    : bundleOf(task, step);
}

export interface Next {
  action: Card;
  bundle?: Bundle | JudgeBundle;
  /** Why the next step could not be started. */
  not_started?: ReturnType<OwlError['toJSON']>;
}

/** The task's card. With `start`, the card's step is started, and its bundle comes too. */
export async function whatNext(task: Task, start = false): Promise<Next> {
  const action = await nextCard(task);
  if (!start || !isWork(action) || !action.task_id || !action.step_id) return { action };
  const isOpen =
    action.task_id === task.id &&
    !task.isElsewhere &&
    (task.tree !== undefined || !(task.workflow.watchesCode || task.record.parent_id));
  const owner = isOpen ? task : await openTask(task.session, action.task_id);
  const step = owner.step(action.step_id);
  // A bundle that cannot be built leaves the step as it was.
  const bundle = await bundleFor(owner, step);
  return { action: awaitsStart(owner, step) ? await nextCard((await startStep(owner, step)).task) : action, bundle };
}

export interface StepOutcome extends Next {
  task_id: string;
  step: { id: string; status: StepStatus; note?: string };
  /** False where the command had taken effect already. */
  changed: boolean;
  /** What cannot be checked outside git. */
  unchecked?: ('scope' | 'staleness')[];
}

export function uncheckedOf(task: Task, step: Step): StepOutcome['unchecked'] {
  const runsCommands = step.gates.some(({ kind }) => kind === 'command');
  const unchecked = [...(step.scope ? ['scope' as const] : []), ...(runsCommands ? ['staleness' as const] : [])];
  return task.tree || unchecked.length === 0 ? undefined : unchecked;
}

/** The command itself has taken effect, so a next step that cannot be started is reported beside its result. */
async function withoutStart(task: Task, error: unknown): Promise<Next> {
  return { action: await nextCard(task), not_started: OwlError.from(error).toJSON() };
}

export async function stepOutcome({ task, changed }: Changed, step: Step, start = false): Promise<StepOutcome> {
  return {
    task_id: task.id,
    step: { id: step.id, status: task.statusOf(step), note: task.recordOf(step).note },
    changed,
    unchecked: uncheckedOf(task, step),
    ...(await whatNext(task, start).catch((error: unknown) => withoutStart(task, error))),
  };
}

export async function taskOutcome({ task, changed }: Changed) {
  return { task_id: task.id, task: task.summary, changed, ...(await whatNext(task)) };
}

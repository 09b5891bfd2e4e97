import { OwlError } from '../../errors.js';
import { stepCards } from '../../machine/card.js';
import { nearest } from '../../nearest.js';
import { idPrefix } from '../../store/task-id.js';
import type { Step } from '../../workflow/workflow.js';
import type { Session } from '../session.js';
import { boundId, currentId } from './current.js';
import { loadTask, unlessBroken } from './load.js';
import type { Task } from './task.js';

/** Where a task and its part may both be left out, a single word is the part if the current task has it, or nearly. */
export async function taskAndPart(
  session: Session,
  task: string | undefined,
  part: string | undefined,
  kind: 'steps' | 'artifacts',
) {
  const mayBePart =
    task !== undefined && part === undefined && !/^TASK-/i.test(task) && (boundId(session) ?? currentId(session));
  const implied = mayBePart ? await unlessBroken(loadTask(session, undefined)) : undefined;
  if (task === undefined || !implied) return { task, part };
  const parts = implied.workflow[kind];
  const isPart =
    parts.has(task) || (nearest(task, parts.keys()) && (await session.store.find(idPrefix(task))).length === 0);
  return isPart ? { task: implied.id, part: task } : { task, part };
}

/** The named step, or else the one in OWL_STEP, or else the most urgent. */
export function stepOrCurrent(task: Task, id: string | undefined): Step {
  const { OWL_STEP = '' } = task.session.env;
  const chosen =
    id ??
    (task.workflow.steps.has(OWL_STEP)
      ? OWL_STEP
      : stepCards(task.id, task.workflow, task.snapshot, { drifted: [], waiting_on: [] })[0]?.step_id);
  if (chosen) return task.step(chosen);
  throw new OwlError('step_not_ready', `No step of ${task.id} is under way.`, {
    fix: `Name one of the steps in: owl status ${task.id}`,
  });
}

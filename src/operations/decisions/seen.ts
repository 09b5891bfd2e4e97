// A person decides on what they were shown, which may have changed while they read it.
import { hashText } from '../../hash.js';
import { type Step, vouchesForCode } from '../../workflow/workflow.js';
import { outputHashes } from '../engine/artifact-files.js';
import { type Changed, changeTask } from '../engine/change.js';
import { changedChecks } from '../engine/checks.js';
import type { Request, Task } from '../engine/task.js';

export const seen = {
  type: 'string',
  about:
    "The `seen` of the step's item in the inbox. The decision is refused if the step or its work has changed since.",
} as const;

export const coversCode = ({ workflow }: Task, step: Step): boolean => workflow.watchesCode && vouchesForCode(step);

/** Covers the step's state, its own and earlier artifacts, its checks, and the code if the step vouches for that. */
export function fingerprintOf(task: Task, step: Step, tree = task.tree): string {
  // Parallel steps and children move these two, and nobody is shown them.
  const { alongside, baseline, ...state } = task.recordOf(step);
  return hashText(
    JSON.stringify([
      [task.id, task.record.title, task.record.workflow.hash],
      [step.id, task.statusOf(step), state],
      [...step.ancestors, step.id].map((id) => outputHashes(task, task.step(id))),
      changedChecks(task, step),
      coversCode(task, step) && (task.isElsewhere ? task.context.tree : tree),
    ]),
  );
}

/** Sends `request`, if there is one, provided that the step is as it was seen. */
export function sendIfSeen(opened: Task, step: Step, shown: string | undefined, request?: Request): Promise<Changed> {
  return changeTask(opened, (fresh) => {
    // The request was made from the task as it was opened, and takes effect on the task as it is under the lock.
    if (shown !== undefined && [opened, fresh].some((task) => fingerprintOf(task, task.step(step.id)) !== shown))
      throw fresh.error(
        {
          code: 'evidence_stale',
          message: `Step ${step.id} of ${fresh.id} has changed since it was shown, so nothing was decided.`,
          fix: 'Look at it again, and decide if it still waits: owl inbox',
          guard: 'seen',
        },
        step.id,
      );
    if (request) fresh.send(request);
  });
}

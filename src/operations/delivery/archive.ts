import { completeAction, stepWithAction } from '../engine/action.js';
import { driftedArtifacts } from '../engine/artifact-files.js';
import { openTask, sendTo } from '../engine/change.js';
import { taskOutcome } from '../engine/outcome.js';
import { next, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Move a task and all its descendants to the archive, or nothing.',
  description:
    "It completes the task's archive step. A task that has none, or was abandoned, can be archived once it is finished. A child stays in place until its parent moves.",
  access: 'works',
  input: { task, next },
  async run(session, input) {
    const opened = await openTask(session, input.task);
    const objection = opened.objection({ type: 'task.archived' });
    if (objection?.guard === 'noOpenChildren') throw opened.error(objection);
    const step = stepWithAction(opened, 'archive');
    if (step && opened.summary.status !== 'abandoned' && opened.statusOf(step) !== 'skipped') {
      return {
        archived_to: opened.summary.archived_at ? opened.stored.folder : undefined,
        ...(await completeAction(opened, step, {}, input.next)),
      };
    }
    const result = await sendTo(opened, { type: 'task.archived', drifted: driftedArtifacts(opened) });
    return { archived_to: result.task.stored.folder, ...(await taskOutcome(result)) };
  },
});

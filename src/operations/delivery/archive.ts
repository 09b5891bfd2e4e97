import { firstRefusal } from '../../machine/rules.js';
import { completeAction, stepWithAction } from '../engine/action.js';
import { openTask, sendTo } from '../engine/change.js';
import { taskOutcome } from '../engine/outcome.js';
import { next, task } from '../fields.js';
import { operation } from '../operation.js';
import type { Facts } from '../../machine/state.js';
import { driftedArtifacts } from '../engine/artifact-files.js';

export default operation({
  summary: 'Move a task and all its descendants to the archive, or nothing.',
  description:
    "It completes the task's archive step. A task that has none, or was abandoned, can be archived once it is finished. A child stays in place until its parent moves.",
  access: 'works',
  input: { task, next },
  async run(session, input) {
    const opened = await openTask(session, input.task);
    const unready = firstRefusal(
      { context: opened.context, event: { type: 'task.archived' } },
      opened.summary.archived_at ? [] : [{ type: 'noOpenChildren' }],
    );
    if (unready) throw opened.error(unready);
    const step = stepWithAction(opened, 'archive');
    if (step && opened.summary.status !== 'abandoned' && opened.statusOf(step) !== 'skipped') {
      return {
        archived_to: opened.summary.archived_at ? opened.stored.folder : undefined,
        ...(await completeAction(opened, step, {}, input.next)),
      };
    }
    const sources = Object.fromEntries([...opened.workflow.artifacts].map(([key, { creators }]) => [key, creators]));
    const drifted = opened.summary.status === 'done' && !opened.summary.archived_at ? driftedArtifacts(opened) : [];
    const drift = firstRefusal({ context: opened.context, event: { type: 'task.archived', drifted } as Facts }, [
      { type: 'noDrift', params: { sources } },
    ]);
    if (drift) throw opened.error(drift);
    const result = await sendTo(opened, { type: 'task.archived' });
    return { archived_to: result.task.stored.folder, ...(await taskOutcome(result)) };
  },
});

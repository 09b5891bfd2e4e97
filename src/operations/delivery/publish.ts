import { completeAction, requireAction } from '../engine/action.js';
import { openTask } from '../engine/change.js';
import { loadTask } from '../engine/load.js';
import { planPublication } from '../engine/publication.js';
import { next, task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Complete the task's publishing step, which copies its artifacts into the docs.",
  description:
    'All documents are published, or none. One that someone else has changed since the task began is never overwritten.',
  access: 'works',
  input: { task, dry_run: { type: 'boolean', about: 'Show what would be published, and change nothing.' }, next },
  async run(session, input) {
    const opened = await (input.dry_run ? loadTask : openTask)(session, input.task);
    const step = requireAction(opened, 'publish');
    if (input.dry_run) return { task_id: opened.id, dry_run: true, results: (await planPublication(opened)).results };
    return { results: [], ...(await completeAction(opened, step, {}, input.next)) };
  },
});

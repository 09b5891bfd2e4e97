import { resolve } from 'node:path';
import { isWithin, portable } from '../../project/containment.js';
import { completeAction, requireAction } from '../engine/action.js';
import { openTask } from '../engine/change.js';
import { commitRequest, planCommit } from '../engine/commit-plan.js';
import { workdirOf } from '../engine/workspace.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Complete the task's commit step, which commits the task's own work and pushes it.",
  description:
    'It leaves alone what was modified, staged or untracked before the task, and never forces a push. On a done task it pushes what is still unpushed.',
  access: 'works',
  input: {
    task,
    message: { type: 'document', about: "The commit message. The default is the task's title." },
    include: {
      type: 'strings',
      about: "A path, folder or glob to commit although it is in doubt. Relative to the project's root.",
    },
    exclude: { type: 'strings', about: 'A path, folder or glob to leave out.' },
    dry_run: { type: 'boolean', about: 'Show what would be committed, and change nothing.' },
  },
  async run(session, { message, ...input }) {
    const opened = await openTask(session, input.task);
    const step = requireAction(opened, 'commit');
    const workdir = await workdirOf(session, opened.record);
    const relative = (paths: string[] | undefined) =>
      paths?.map((path) =>
        isWithin(workdir, resolve(workdir, path)) ? portable(workdir, resolve(workdir, path)) || '.' : path,
      );
    const commit = { message, include: relative(input.include), exclude: relative(input.exclude) };
    if (!input.dry_run) return completeAction(opened, step, { commit });
    const plan = await planCommit(opened, commitRequest(opened, step, commit));
    return {
      task_id: opened.id,
      dry_run: true,
      ...(plan ?? { paths: [], reason: 'The project is not in git, so nothing would be committed.' }),
    };
  },
});

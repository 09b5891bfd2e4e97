import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { isWithin, portable } from '../../project/containment.js';
import { uncommittedPaths } from '../../system/commit.js';
import { completeAction, requireAction } from '../engine/action.js';
import { openTask } from '../engine/change.js';
import { commitRequest, planCommit, previewOf } from '../engine/commit-plan.js';
import type { Task } from '../engine/task.js';
import { workdirOf, workingTreeOf } from '../engine/workspace.js';
import { task } from '../fields.js';
import { invalid, operation } from '../operation.js';

/** A mistyped `--exclude` would commit the very file that it was to keep out. */
async function checkPaths(opened: Task, workdir: string, paths: string[]): Promise<void> {
  const absent = paths.filter(
    (path) => !/[*?[{!]/.test(path) && !lstatSync(resolve(workdir, path), { throwIfNoEntry: false }),
  );
  const tree = absent.length > 0 && (await workingTreeOf(opened.session, opened.record));
  if (!tree) return;
  const uncommitted = await uncommittedPaths(tree.repository);
  const unknown = absent.find((name) => !uncommitted.some((path) => `${path}/`.startsWith(`${name}/`)));
  if (unknown !== undefined)
    throw invalid(
      `The project has no path "${unknown}".`,
      `Give it from the project's root, as listed by: owl commit-push ${opened.id} --dry-run`,
    );
}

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
    if (opened.statusOf(step) !== 'done')
      await checkPaths(opened, workdir, [...(commit.include ?? []), ...(commit.exclude ?? [])]);
    if (!input.dry_run) return completeAction(opened, step, { commit });
    const plan = await planCommit(opened, commitRequest(opened, step, commit));
    return {
      task_id: opened.id,
      dry_run: true,
      ...(plan
        ? previewOf(opened, plan)
        : { paths: [], reason: 'The project is not in git, so nothing would be committed.' }),
    };
  },
});

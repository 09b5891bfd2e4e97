import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import { portable } from '../../project/containment.js';
import { withLock } from '../../store/filesystem/lock.js';
import { commitOnly, isIgnored } from '../../system/commit.js';
import { branchOf, headOf } from '../../system/git.js';
import { pushBranch } from '../../system/push.js';
import type { Step } from '../../workflow/workflow.js';
import { type Changed, changesOf, changeTask, sendTo } from './change.js';
import { holdingClaim } from './claims.js';
import { type CommitPlan, commitRequest, planCommit, previewOf } from './commit-plan.js';
import { restore } from './load.js';
import type { Request, Task } from './task.js';
import { workdirOf, workingTreeOf } from './workspace.js';

type Acted = Extract<Request, { type: 'step.acted' }>;

export interface Committed extends Partial<CommitPlan> {
  files?: number;
  commit_sha?: string;
  pushed: boolean;
  remote?: string;
  /** Why nothing was pushed. */
  reason?: string;
}

/**
 * Commits the task's work together with the state that says so, and saves that state only once git has taken it.
 * So a commit that fails, or is cut short, leaves the step acting.
 */
export async function commitTask(task: Task, step: Step, acted: Acted): Promise<Changed & { plan?: CommitPlan }> {
  const { session, tree: now } = task;
  const tree = now && (await workingTreeOf(session, task.record));
  if (!tree) return sendTo(task, { ...acted, skipped: 'The project is not in git, so nothing was committed.' });
  const { repository, cache } = tree;
  // Each commit starts from HEAD, so two at once would undo each other.
  return withLock(join(cache, 'commit.lock'), async () => {
    const request = { ...acted, branch: await branchOf(repository.folder) };
    const rehearsal = await restore(session, await session.store.load(task.id), task.tree);
    rehearsal.abroad = task.abroad;
    const plan = await planCommit(rehearsal, commitRequest(rehearsal, step));
    if (!plan || !rehearsal.send(request)) return { task: rehearsal, changed: false };
    const changes = changesOf(rehearsal);
    const texts = new Map<string, string>();
    for (const change of repository.folder === session.project.root ? changes : []) {
      for (const [path, text] of await session.store.preview(change)) {
        if (!(await isIgnored(repository, path))) texts.set(portable(repository.folder, path), text);
      }
    }
    const deleted = new Set(await tree.changed(await tree.head(), now, 'deleted'));
    const contents = { ...plan, removed: plan.paths.filter((path) => deleted.has(path)), texts };
    plan.paths.push(...(await holdingClaim(session, task.id, () => commitOnly(repository, cache, contents))));
    const result = await changeTask(task, (fresh) =>
      fresh.record.last_event.id === rehearsal.record.last_event.id ? changes : fresh.send(request),
    );
    return { ...result, plan };
  });
}

export async function pushTask(task: Task, step: Step, plan: CommitPlan | undefined): Promise<Committed> {
  const { branch, note } = task.recordOf(step);
  if (note) return { pushed: false, reason: note };
  const folder = await workdirOf(task.session, task.record);
  const made = {
    ...(plan && { ...previewOf(task, plan), files: plan.paths.length }),
    commit_sha: await headOf(folder),
  };
  if (folder !== task.session.project.root || task.record.slice)
    return { ...made, pushed: false, reason: "A slice reaches the remote through its parent's branch." };
  if (!branch) return { ...made, pushed: false, reason: 'No branch was checked out.' };
  const push = await pushBranch(folder, branch);
  if (push.pushed || !push.failed) return { ...made, ...push };
  throw new OwlError('push_failed', `The commit was made, and git refused the push: ${push.reason}`, {
    fix: `Mend what git reports, then run: owl commit-push ${task.id}`,
    details: { task_id: task.id, commit_sha: made.commit_sha, output: push.reason },
  });
}

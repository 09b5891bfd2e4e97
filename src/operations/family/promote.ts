import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Slice } from '../../generated/event.js';
import { isWithin } from '../../project/containment.js';
import { askGit, contains, git, splitZ } from '../../system/git.js';
import { looksSecret } from '../../system/secrets.js';
import { stepWithAction } from '../engine/action.js';
import { sendTo } from '../engine/change.js';
import { checkClaim } from '../engine/claims.js';
import { resolveId } from '../engine/current.js';
import { loadTask } from '../engine/load.js';
import { taskOutcome } from '../engine/outcome.js';
import { checkApproval, moveBranch, proveMerge, tipsOf } from '../engine/promotion.js';
import { hidesFiles, takeBack, whilePromoting } from '../engine/slice-loan.js';
import { removeSlice } from '../engine/slices.js';
import type { Task } from '../engine/task.js';
import { workingTreeAt, worktreePath } from '../engine/workspace.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

/** What a worktree holds that no commit does. Of its ignored files only secrets count, since the rest can be built again. */
async function unsavedIn(worktree: string): Promise<{ changed: string[]; ignored: string[] }> {
  const status = ['status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=normal', '--ignored'];
  const listed = existsSync(join(worktree, '.git')) ? await git(worktree, [...status, '--ignore-submodules=none']) : '';
  const entries = splitZ(listed).map((entry) => ({
    isIgnored: entry.startsWith('!'),
    path: entry.replace(/^([?!]|1( \S+){7}|u( \S+){9}) /, ''),
  }));
  return {
    changed: entries.flatMap(({ isIgnored, path }) => (isIgnored ? [] : [path])),
    ignored: entries.flatMap(({ isIgnored, path }) => (isIgnored && looksSecret(join(worktree, path)) ? [path] : [])),
  };
}

/** Removes the worktree and branch of a merged slice, or says why they stay. */
async function tidy({ session, context }: Task, slice: Slice): Promise<string | undefined> {
  const { project } = session;
  const worktree = worktreePath(project, slice.folder);
  if (!existsSync(worktree)) return undefined;
  const unsaved = Object.values(await unsavedIn(worktree)).flat();
  if (unsaved.length) return `It holds uncommitted files: ${unsaved.slice(0, 10).join(', ')}.`;
  if (await hidesFiles(worktree)) return 'It has files marked assume-unchanged or skip-worktree, which may hold edits.';
  const tip = await askGit(worktree, ['rev-parse', 'HEAD']);
  if (!(await contains(worktree, context.promoted ?? '', 'HEAD'))) return 'It has commits that were not promoted.';
  if (isWithin(worktree, session.cwd)) return 'This command runs inside it. Run it again from elsewhere to remove it.';
  return (await removeSlice(session, slice, tip)) ? undefined : 'Git would not remove it.';
}

async function promote(loaded: Task) {
  const { session } = loaded;
  const { slice } = loaded.record;
  const tree = await workingTreeAt(session, session.project.root);
  if (!slice || !tree)
    throw loaded.error({
      code: 'promote_refused',
      message: `${loaded.id} has no branch of its own.`,
      fix: 'Create a slice with: owl task child create --worktree',
    });
  const place = { branch: slice.branch, onto: slice.onto };
  if (loaded.alreadyHolds({ type: 'task.promoted', commit: '' })) {
    return {
      ...place,
      commit_sha: loaded.context.promoted,
      worktree_kept: await tidy(loaded, slice),
      ...(await taskOutcome({ task: loaded, changed: false })),
    };
  }
  const objection = loaded.objection({ type: 'task.promoted', commit: '' });
  if (objection) throw loaded.error(objection);
  await checkClaim(session, loaded.id);

  const worktree = worktreePath(session.project, slice.folder);
  await takeBack(session.project, slice);
  const { changed } = await unsavedIn(worktree);
  // A commit step has already chosen what belongs to the slice.
  if (changed.length && !stepWithAction(loaded, 'commit')) {
    const message = `The slice has uncommitted changes, which would not be merged: ${changed.slice(0, 10).join(', ')}.`;
    throw loaded.error({
      code: 'promote_refused',
      message,
      fix: `Commit them in ${worktree}, then run: owl promote <task>`,
      details: { paths: changed },
    });
  }
  const tips = await tipsOf(loaded, slice);
  await checkApproval(loaded, tree, tips);
  const { commit, checks } = await proveMerge(loaded, slice, tips, changed.length === 0);
  await moveBranch(loaded, tree, slice, tips, commit);
  const result = await sendTo(loaded, { type: 'task.promoted', commit });
  return {
    ...place,
    commit_sha: commit,
    checks,
    worktree_kept: await tidy(result.task, slice),
    ...(await taskOutcome(result)),
  };
}

export default operation({
  summary: "Merge a finished slice into its parent's branch, if the merged code passes its checks.",
  description:
    'A conflict or a failed check moves no branch. The worktree and branch are removed afterwards, unless they hold work that is nowhere else.',
  access: 'works',
  input: { task },
  async run(session, input) {
    const id = await resolveId(session, input.task);
    return whilePromoting(session.project, id, async () => promote(await loadTask(session, id)));
  },
});

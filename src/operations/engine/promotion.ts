import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { Slice } from '../../generated/event.js';
import { withLock } from '../../store/filesystem/lock.js';
import { askGit, contains, git, headOf, splitZ, tipOf, tryGit } from '../../system/git.js';
import type { WorkingTree } from '../../system/working-tree.js';
import { vouchesForCode, worksOnCode } from '../../workflow/workflow.js';
import { inCandidate, repeatChecks } from './candidate.js';
import { ownPaths } from './scope.js';
import { inSlice } from './slice-loan.js';
import type { Task } from './task.js';
import { worktreePath } from './workspace.js';

export interface Tips {
  slice: string;
  onto: string;
}

export async function tipsOf({ session }: Task, { branch, onto }: Slice): Promise<Tips> {
  const present = async (name: string) => {
    const tip = await tipOf(session.project.root, name);
    if (!tip)
      throw new OwlError('promote_refused', `The branch ${name} is not in this clone.`, {
        fix: 'Fetch it, or promote in the clone that has it.',
      });
    return tip;
  };
  return { slice: await present(branch), onto: await present(onto) };
}

/** Refuses a slice whose branch brings anything other than what a person approved after its last work on the code. */
export async function checkApproval(task: Task, tree: WorkingTree, tips: Tips): Promise<void> {
  const isLastWord = (id: string) =>
    task.step(id).descendants.every((later) => !worksOnCode(task.step(later)) || task.step(later).action === 'publish');
  const step = [...task.workflow.steps.values()].findLast(
    (candidate) =>
      vouchesForCode(candidate) &&
      isLastWord(candidate.id) &&
      Object.values(task.recordOf(candidate).evidence ?? {}).some(({ result }) => result === 'approved'),
  );
  const approved = step && task.recordOf(step).work?.tree;
  if (!step || !approved) return;
  const fork = await askGit(tree.repository.folder, ['merge-base', tips.onto, tips.slice]);
  const tip = { hash: await tree.ofCommit(tips.slice) };
  // A commit that takes an approved change back leaves no trace in the branch's net effect.
  const log = ['log', '--format=', '--name-only', '-z', '--no-renames', '--relative', `${tips.onto}..${tips.slice}`];
  const brought = new Set([
    ...(await tree.changed({ hash: await tree.ofCommit(fork) }, tip)),
    ...splitZ(await git(tree.repository.folder, log)),
  ]);
  const published = new Set(ownPaths(task));
  const unseen = (await tree.changed(approved, tip)).filter((path) => brought.has(path) && !published.has(path));
  if (unseen.length === 0) return;
  const message = `The slice's branch changed after step ${step.id} was approved: ${unseen.slice(0, 10).join(', ')}.`;
  throw task.error({
    code: 'evidence_stale',
    message,
    fix: `Have it approved again: owl step reopen <task> ${step.id}`,
    details: { paths: unseen },
  });
}

interface Proof {
  commit: string;
  checks: string[][];
}

/** Merges the slice into what `worktree` has checked out, and runs the checks there. */
async function mergeAndCheck(task: Task, slice: Slice, tip: string, worktree: string): Promise<Proof> {
  const message = `Merge ${task.id}: ${task.record.title}`;
  const merge = await tryGit(worktree, ['merge', '--ff', '--no-edit', '--message', message, tip]);
  if (merge.status !== 0) {
    const conflicts = splitZ(await git(worktree, ['diff', '--name-only', '-z', '--diff-filter=U']));
    await tryGit(worktree, ['merge', '--abort']);
    if (conflicts.length === 0)
      throw task.error({ code: 'promote_refused', message: `Git refused the merge: ${merge.said}` });
    throw task.error({
      code: 'promote_conflict',
      message: `The slice conflicts with ${slice.onto} in ${conflicts.join(', ')}.`,
      fix: `In ${worktreePath(task.session.project, slice.folder)}, merge ${slice.onto} and commit. Then run: owl promote <task>`,
      details: { conflicts },
    });
  }
  const commit = await git(worktree, ['rev-parse', 'HEAD']);
  const fix = `Reopen the slice's step that writes the code, merge ${slice.onto} into it, and mend the cause.`;
  const checks = await repeatChecks(task, worktree, { merged: slice.onto, fix });
  if ((await headOf(worktree)) === commit) return { commit, checks };
  throw task.error({
    code: 'busy',
    message: `Another commit was checked out in ${worktree} while the checks ran, so nothing was merged.`,
    fix: 'owl promote <task>',
  });
}

/**
 * Returns the merge that passed the checks. They must see it and nothing else, so it is checked out whole where the
 * slice has uncommitted files, or a submodule that git would leave at another commit.
 */
export async function proveMerge(task: Task, slice: Slice, tips: Tips, isClean: boolean): Promise<Proof> {
  const { project } = task.session;
  const prove = (worktree: string) => mergeAndCheck(task, slice, tips.slice, worktree);
  // A slice that has all of its parent's branch is the merge, and none of its files need be touched.
  const start = (await contains(project.root, tips.slice, tips.onto)) ? tips.slice : tips.onto;
  const movesSubmodule = /^:160000/m.test(await git(project.root, ['diff-tree', '-r', tips.slice, start]));
  const proof = isClean && !movesSubmodule ? await inSlice(project, slice, start, prove) : undefined;
  return proof ?? inCandidate(task, start, prove);
}

/** Moves the parent's branch to the candidate, unless either branch has moved. Git refuses to overwrite uncommitted work. */
export function moveBranch(task: Task, tree: WorkingTree, slice: Slice, tips: Tips, commit: string): Promise<void> {
  const { root } = task.session.project;
  return withLock(join(tree.cache, 'commit.lock'), async () => {
    const now = await tipsOf(task, slice);
    if (now.onto !== tips.onto || now.slice !== tips.slice) {
      throw task.error({
        code: 'busy',
        message: `${now.onto === tips.onto ? slice.branch : slice.onto} moved while the checks ran, so nothing was changed.`,
        fix: 'owl promote <task>',
      });
    }
    if ((await task.session.store.load(task.id)).record.last_event.id !== task.record.last_event.id) {
      const message = `${task.id} changed while the checks ran, so nothing was merged.`;
      throw task.error({ code: 'busy', message, fix: 'owl next <task>' });
    }
    const ref = `refs/heads/${slice.onto}`;
    const checkout = await git(root, ['for-each-ref', '--format=%(worktreepath)', ref]);
    const { status, said } = checkout
      ? await tryGit(checkout, ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', commit])
      : await tryGit(root, ['update-ref', ref, commit, tips.onto]);
    if (status !== 0)
      throw task.error({ code: 'promote_refused', message: `Git would not move ${slice.onto}: ${said}` });
  });
}

// A promotion borrows the slice's worktree, which has the files already, and the ignored ones that checks need. It works
// on a detached HEAD, so that no branch moves, and whoever comes next can put the worktree back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { Slice } from '../../generated/event.js';
import { ensurePrivateFolder, type Project } from '../../project/project.js';
import { withLock } from '../../store/filesystem/lock.js';
import { askGit, branchOf, headOf, tryGit } from '../../system/git.js';
import { worktreePath } from './workspace.js';

/** Git overwrites ignored files unless it is told not to. */
const switchTo = (worktree: string, ...target: string[]) =>
  tryGit(worktree, ['switch', '--quiet', '--no-overwrite-ignore', ...target]);

export function whilePromoting<T>({ roles }: Project, id: string, work: () => Promise<T>): Promise<T> {
  return withLock(join(ensurePrivateFolder(roles.local_state), `promote-${id}.lock`), work);
}

export async function isDetached(worktree: string): Promise<boolean> {
  return existsSync(join(worktree, '.git')) && !(await branchOf(worktree));
}

/** Returns why the worktree stays off its branch, if it does. */
async function switchBack(worktree: string, branch: string): Promise<string | undefined> {
  if (!(await isDetached(worktree))) return undefined;
  if (await askGit(worktree, ['rev-list', '--no-merges', '--max-count=1', 'HEAD', '--not', '--branches', '--']))
    return 'it has commits that are on no branch.';
  const { said } = await switchTo(worktree, branch);
  // A failing hook fails the command, and yet the switch has been made.
  return (await isDetached(worktree)) ? said : undefined;
}

/** Puts a worktree back on its branch after a promotion that was killed. */
export async function takeBack(project: Project, { folder, branch }: Slice): Promise<void> {
  const worktree = worktreePath(project, folder);
  const fault = await switchBack(worktree, branch);
  if (fault)
    throw new OwlError('worktree_failed', `${worktree} cannot go back to its branch: ${fault}`, {
      fix: `Save what you need from there, then run in it: git checkout --force ${branch}`,
    });
}

/** Checks a commit out in the slice's clean worktree, for as long as `work` takes. Undefined if it cannot be had. */
export async function inSlice<T>(
  project: Project,
  { folder, branch }: Slice,
  commit: string,
  work: (worktree: string) => Promise<T>,
): Promise<T | undefined> {
  const worktree = worktreePath(project, folder);
  if (!existsSync(join(worktree, '.git')) || (await branchOf(worktree)) !== branch) return undefined;
  try {
    await switchTo(worktree, '--detach', commit);
    return (await isDetached(worktree)) && (await headOf(worktree)) === commit ? await work(worktree) : undefined;
  } finally {
    // A check has changed a file that the way back changes too. It may have been a person, so nothing is thrown away.
    if (await switchBack(worktree, branch)) {
      await tryGit(worktree, ['stash', 'push', '--include-untracked', '--message', `Left by the checks of ${branch}`]);
      await switchBack(worktree, branch);
    }
  }
}

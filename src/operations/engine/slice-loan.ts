// A promotion borrows the slice's worktree, which has the files already, and the ignored ones that checks need. It works
// on a detached HEAD, so that no branch moves, and whoever comes next can put the worktree back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { Slice } from '../../generated/event.js';
import { ensurePrivateFolder, type Project } from '../../project/project.js';
import { withLock } from '../../store/filesystem/lock.js';
import { askGit, branchOf, git, headOf, splitZ, tryGit } from '../../system/git.js';
import { worktreePath } from './workspace.js';

/** Git overwrites ignored files unless it is told not to. */
const KEEP_IGNORED = '--no-overwrite-ignore';

const switchTo = (worktree: string, ...target: string[]) => tryGit(worktree, ['switch', '--quiet', ...target]);

export function whilePromoting<T>({ roles }: Project, id: string, work: () => Promise<T>): Promise<T> {
  return withLock(join(ensurePrivateFolder(roles.local_state), `promote-${id}.lock`), work);
}

export async function isDetached(worktree: string): Promise<boolean> {
  return existsSync(join(worktree, '.git')) && !(await branchOf(worktree));
}

/** Returns why the worktree stays off its branch, if it does. */
async function switchBack(worktree: string, ...target: string[]): Promise<string | undefined> {
  const { said } = await switchTo(worktree, ...target);
  // A failing hook fails the command, and yet the switch has been made.
  return (await isDetached(worktree)) ? said : undefined;
}

async function leftIn(worktree: string): Promise<string | undefined> {
  // A merge shows only what is in neither of its parents, and git's own has nothing of the kind.
  const log = ['log', '--cc', '--unified=0', '--format=', '--no-show-signature', 'HEAD', '--not', '--branches', '--'];
  if (await git(worktree, log)) return 'it has commits that are on no branch.';
  // Half a checkout, if it were carried along, would pass for the slice's work.
  const changes = await git(worktree, ['status', '--porcelain', '--untracked-files=no']);
  return changes ? 'it has uncommitted changes, which may be those of a promotion that was cut short.' : undefined;
}

/** Puts a worktree back on its branch after a promotion that was killed. */
export async function takeBack(project: Project, { folder, branch }: Slice): Promise<void> {
  const worktree = worktreePath(project, folder);
  if (!(await isDetached(worktree))) return;
  const fault = (await leftIn(worktree)) ?? (await switchBack(worktree, KEEP_IGNORED, branch));
  if (fault)
    throw new OwlError('worktree_failed', `${worktree} cannot go back to its branch: ${fault}`, {
      fix: `Save what you need from there, then run in it: git checkout --force ${branch}`,
    });
}

/** An ignored file that is in the way has been built meanwhile, since the branch has a file there, so it is overwritten. */
async function giveBack(worktree: string, branch: string, commit: string, wasLent: boolean): Promise<void> {
  const made = ['rev-list', '--no-merges', '--max-count=1', 'HEAD', '--not', '--branches', commit, '--'];
  if (!(await isDetached(worktree)) || (await askGit(worktree, made))) return;
  if (wasLent && !(await switchBack(worktree, branch))) return;
  // The checkout failed halfway, or a check has changed a file that the way back changes too. It may have been a person,
  // so nothing is thrown away.
  await tryGit(worktree, ['stash', 'push', '--include-untracked', '--message', `Left by the promotion of ${branch}`]);
  await switchBack(worktree, branch);
}

/** Whether git has been told to overlook a file that is there, which may then differ from the commit unseen. */
export async function hidesFiles(worktree: string): Promise<boolean> {
  const entries = splitZ(await git(worktree, ['ls-files', '-v', '-z']));
  return entries.some((entry) => !entry.startsWith('H ') && existsSync(join(worktree, entry.slice('H '.length))));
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
  if (await hidesFiles(worktree)) return undefined;
  // Git moves HEAD last, so a checkout that is cut short would leave its files on the branch.
  await git(worktree, ['update-ref', '--no-deref', 'HEAD', 'HEAD']);
  let isLent = false;
  try {
    await switchTo(worktree, KEEP_IGNORED, '--detach', commit);
    isLent = (await headOf(worktree)) === commit;
    return isLent ? await work(worktree) : undefined;
  } finally {
    await giveBack(worktree, branch, commit, isLent);
  }
}

import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { Slice } from '../../generated/event.js';
import { ensurePrivateFolder, WORKTREES } from '../../project/project.js';
import { askGit, branchOf, headOf, tryGit } from '../../system/git.js';
import { slugOf } from '../../workflow/path-template.js';
import type { Session } from '../session.js';
import type { Task } from './task.js';
import { workingTreeOf, worktreePath } from './workspace.js';

/** Makes a branch and a worktree for a child, from the branch that is checked out where its parent works. */
export async function makeSlice(
  { project }: Session,
  parentWorkdir: string,
  id: string,
  title: string,
): Promise<Slice> {
  const onto = await branchOf(parentWorkdir);
  if (!onto || !(await headOf(parentWorkdir))) {
    throw new OwlError(
      'worktree_failed',
      'A slice starts from a git branch that has a commit, and none is checked out.',
      { fix: 'Check out a branch, or leave out --worktree.' },
    );
  }
  const folder = `${id}-${slugOf(title)}`;
  const slice = { branch: `owl/${folder}`, onto, folder };
  ensurePrivateFolder(join(project.root, WORKTREES));
  const { status, said } = await tryGit(parentWorkdir, [
    'worktree',
    'add',
    '--quiet',
    '--no-track',
    '-b',
    slice.branch,
    worktreePath(project, folder),
    `refs/heads/${onto}`,
  ]);
  if (status !== 0) throw new OwlError('worktree_failed', `Git could not make the worktree: ${said}`);
  return slice;
}

/** Removes a slice's worktree and branch. Git refuses if the worktree holds changes, and both then stay. */
export async function removeSlice(
  { project }: Session,
  { folder, branch }: Slice,
  tip: string | undefined,
): Promise<boolean> {
  if ((await askGit(project.root, ['worktree', 'remove', worktreePath(project, folder)])) === undefined) return false;
  await askGit(project.root, ['update-ref', '-d', `refs/heads/${branch}`, ...(tip ? [tip] : [])]);
  return true;
}

/** A slice that waited for its siblings starts from their merged work. One that has been touched is left as it is. */
export async function catchUpSlice(task: Task): Promise<true | undefined> {
  const { slice } = task.record;
  const isUntouched =
    Object.values(task.context.steps).every(({ begun, work }) => !begun && !work) &&
    task.tree?.hash === task.context.base?.hash;
  const tree = slice && isUntouched ? await workingTreeOf(task.session, task.record) : undefined;
  if (!slice || !tree || (await branchOf(tree.repository.folder)) !== slice.branch) return undefined;
  await tryGit(tree.repository.folder, ['merge', '--quiet', '--ff-only', `refs/heads/${slice.onto}`]);
  task.tree = await tree.snapshot();
  return task.tree?.hash === task.context.base?.hash ? undefined : true;
}

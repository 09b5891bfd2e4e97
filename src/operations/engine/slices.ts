import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { Slice } from '../../generated/event.js';
import type { TaskRecord } from '../../generated/task.js';
import { awaitsPromotion } from '../../machine/state.js';
import { namesIn } from '../../project/files.js';
import { ensurePrivateFolder, type Project, WORKTREES } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import { askGit, branchOf, headOf, tipOf, tryGit } from '../../system/git.js';
import { slugOf } from '../../workflow/path-template.js';
import type { Session } from '../session.js';
import { isDetached, takeBack, whilePromoting } from './slice-loan.js';
import type { Task } from './task.js';
import { lacksWorktree, workingTreeOf, worktreePath } from './workspace.js';

const REMOVED = 'removed-';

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
  await addWorktree(project, slice, 'new');
  return slice;
}

async function addWorktree(project: Project, { folder, branch, onto }: Slice, age: 'new' | 'existing'): Promise<void> {
  ensurePrivateFolder(join(project.root, WORKTREES));
  const path = worktreePath(project, folder);
  // Git still lists a worktree whose folder was deleted.
  if (age === 'existing') await askGit(project.root, ['worktree', 'remove', path]);
  const source = age === 'new' ? ['--no-track', '-b', branch, path, `refs/heads/${onto}`] : [path, branch];
  const { status, said } = await tryGit(project.root, ['worktree', 'add', '--quiet', ...source]);
  if (status === 0) return;
  throw new OwlError('worktree_failed', `Git could not make the worktree of ${branch}: ${said}`, {
    fix: age === 'existing' ? `Fetch that branch, or begin it anew: git branch ${branch} ${onto}` : undefined,
  });
}

/** Makes the worktree if it is missing, and waits for it if a promotion has it. */
export async function ensureWorktree({ project }: Session, record: TaskRecord): Promise<void> {
  const { id, slice, snapshot } = record;
  if (!slice) return;
  if (lacksWorktree(project, record)) await addWorktree(project, slice, 'existing');
  else if (awaitsPromotion(snapshot) && (await isDetached(worktreePath(project, slice.folder))))
    await whilePromoting(project, id, () => takeBack(project, slice));
}

/** Starts a promoted slice again from its parent's branch, unless its own was kept. */
export async function remakeSlice({ project }: Session, record: TaskRecord): Promise<void> {
  const { slice } = record;
  if (!slice || !lacksWorktree(project, record)) return;
  await addWorktree(project, slice, (await tipOf(project.root, slice.branch)) ? 'existing' : 'new');
}

/** Deleting a large checkout takes many seconds, for which nobody need wait. What one process leaves, the next deletes. */
function deleteRemoved(project: Project): void {
  const names = namesIn(join(project.root, WORKTREES)).filter((name) => name.startsWith(REMOVED));
  const script =
    'for (const path of process.argv.slice(1)) try { fs.rmSync(path, { recursive: true, force: true }) } catch {}';
  const options = { cwd: tmpdir(), detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, ['-e', script, ...names.map((name) => worktreePath(project, name))], options)
    .on('error', () => undefined)
    .unref();
}

/** Removes a slice's branch, and its worktree with all that it holds. Both stay if that is locked or has a submodule. */
export async function removeSlice(
  { project }: Session,
  { folder, branch }: Slice,
  tip: string | undefined,
): Promise<boolean> {
  const removed = worktreePath(project, REMOVED + randomUUID());
  if ((await askGit(project.root, ['worktree', 'move', worktreePath(project, folder), removed])) === undefined)
    return false;
  const repository = findRepository(removed);
  if (repository?.top === removed) rmSync(repository.gitDir, { recursive: true });
  deleteRemoved(project);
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

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskRecord } from '../../generated/task.js';
import { awaitsPromotion, outwardStatus, type Tree } from '../../machine/state.js';
import { inside, isWithin, portable } from '../../project/containment.js';
import { ensurePrivateFolder, type Project, WORKTREES } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import type { WorkingTree } from '../../system/working-tree.js';
import type { Session } from '../session.js';
import { lineageOf } from './load.js';

export function worktreePath({ root }: Project, folder: string): string {
  return inside(join(root, WORKTREES), folder);
}

/** The project's folder inside one of Owl's worktrees. */
export function projectIn(project: Project, worktree: string): string {
  return join(worktree, findRepository(project.root)?.prefix ?? '').replace(/[\\/]$/, '');
}

/** Where a task's code is: in the worktree of its slice or of the nearest slice above it, or else in the project. */
export async function workdirOf(session: Session, record: Pick<TaskRecord, 'parent_id' | 'slice'>): Promise<string> {
  const { project } = session;
  const hasWorktrees = record.parent_id !== undefined && existsSync(join(project.root, WORKTREES));
  for (const { slice } of hasWorktrees ? [record, ...(await lineageOf(session, record))] : []) {
    const worktree = slice && worktreePath(project, slice.folder);
    if (worktree && existsSync(join(worktree, '.git'))) return projectIn(project, worktree);
  }
  return project.root;
}

const isOpenSlice = ({ slice, snapshot }: TaskRecord) => slice !== undefined && outwardStatus(snapshot) === 'open';

export function lacksWorktree(project: Project, record: TaskRecord): boolean {
  return isOpenSlice(record) && !existsSync(join(worktreePath(project, record.slice?.folder ?? ''), '.git'));
}

/** The slice in which a task works, be that itself or one above it. */
const sliceOf = async (session: Session, record: TaskRecord) =>
  [record, ...(await lineageOf(session, record))].find(isOpenSlice);

/** That slice, if its worktree is missing. */
export async function homelessSlice(session: Session, record: TaskRecord): Promise<TaskRecord | undefined> {
  const nearest = await sliceOf(session, record);
  return nearest && lacksWorktree(session.project, nearest) ? nearest : undefined;
}

/** Without its slice's worktree, a task would be checked and committed in the main checkout. */
export async function ensureWorkdir(session: Session, record: TaskRecord): Promise<void> {
  const slice = await sliceOf(session, record);
  if (slice && (lacksWorktree(session.project, slice) || awaitsPromotion(slice.snapshot)))
    await (await import('./slices.js')).ensureWorktree(session, slice);
}

/** Published documents are part of a change, so a slice publishes into its own worktree. */
export function docsIn({ root, roles }: Project, workdir: string): string {
  // Private documents are in no commit, and would go with the worktree.
  return isWithin(roles.control, roles.docs) ? roles.docs : inside(workdir, portable(root, roles.docs));
}

/** Undefined outside git. */
export async function workingTreeAt({ project }: Session, workdir: string): Promise<WorkingTree | undefined> {
  const repository = findRepository(workdir);
  if (!repository) return undefined;
  const { root, roles } = project;
  const pathspec = (path: string) => portable(root, path).replace(/[*?[\\]/g, '\\$&');
  // The tasks folder is not left out whole, since a project may keep code of its own there.
  const state = [
    ...[
      roles.control,
      roles.local_state,
      roles.index,
      join(roles.tasks, '.gitignore'),
      join(roles.tasks, '.gitattributes'),
    ].map(pathspec),
    `${pathspec(roles.tasks)}/TASK-*`,
    `${pathspec(roles.archive)}/????-??-??-TASK-*`,
  ];
  const { WorkingTree } = await import('../../system/working-tree.js');
  return new WorkingTree(repository, state, inside(ensurePrivateFolder(roles.local_state), 'trees'));
}

export async function workingTreeOf(
  session: Session,
  record: Pick<TaskRecord, 'parent_id' | 'slice'>,
): Promise<WorkingTree | undefined> {
  return workingTreeAt(session, await workdirOf(session, record));
}

/** Waits for a snapshot. Git has been started by the time that `work` runs, and works beside it. */
export async function whileLooking(looking: Promise<Tree | undefined> | undefined, work: () => unknown) {
  const [tree] = await Promise.all([looking, new Promise(setImmediate).then(work)]);
  return tree;
}

import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { CommitRequest } from '../../generated/event.js';
import type { Tree } from '../../machine/state.js';
import { CONTROL } from '../../project/config.js';
import { portable } from '../../project/containment.js';
import { installedPaths } from '../../project/installed.js';
import { uncommittedPaths } from '../../system/commit.js';
import { looksSecret } from '../../system/secrets.js';
import type { WorkingTree } from '../../system/working-tree.js';
import { showArgv } from '../../workflow/gate.js';
import type { Step } from '../../workflow/workflow.js';
import { pathsOfFamily, pathsOfOthers } from './attribution.js';
import { matcherOf, ownPaths } from './scope.js';
import type { Task } from './task.js';
import { workingTreeOf } from './workspace.js';

/** What was asked for earlier holds until it is asked for differently. */
export function commitRequest(
  task: Task,
  step: Step,
  { message, include = [], exclude = [] }: Partial<CommitRequest> = {},
): CommitRequest {
  const earlier = task.recordOf(step).commit;
  const merged = (before: string[] = [], added: string[], removed: string[]) => {
    const paths = [...new Set([...before.filter((path) => !removed.includes(path)), ...added])];
    return paths.length ? paths : undefined;
  };
  return {
    message: message?.trim() || (earlier?.message ?? task.record.title),
    include: merged(earlier?.include, include, exclude),
    exclude: merged(earlier?.exclude, exclude, include),
  };
}

export interface Noted {
  path: string;
  reason: string;
}

export interface CommitPlan {
  message: string;
  paths: string[];
  /** Paths that changed during the task and stay uncommitted. */
  left_out: Noted[];
}

/** Paths that held uncommitted work when the task began, which nobody has committed since. */
async function dirtyBefore(tree: WorkingTree, base: Tree, head: Tree): Promise<(path: string) => string | undefined> {
  if ((await tree.available(base)) !== base.hash)
    return () => 'the task began in another clone, so its owner is unknown';
  const then = new Set(await tree.changed({ hash: await tree.ofCommit(base.head) }, base));
  const still = new Set(await tree.changed(head, base));
  return (path) => (then.has(path) && still.has(path) ? 'it had uncommitted changes before the task began' : undefined);
}

function under(paths: string[]): (path: string) => boolean {
  const names = new Set(paths);
  return (path) => path.split('/').some((_, depth, parts) => names.has(parts.slice(0, depth + 1).join('/')));
}

/** Chooses what a task's commit holds. Undefined outside git. */
export async function planCommit(
  task: Task,
  { message, include = [], exclude = [] }: CommitRequest,
): Promise<CommitPlan | undefined> {
  const { session, tree: now } = task;
  const { project, store } = session;
  const tree = await workingTreeOf(session, task.record);
  if (!tree || !now) return undefined;
  const { folder } = tree.repository;
  const family = [task, ...task.descendants()];
  const head = await tree.head();
  // A task that began before there was a repository has no way to tell its own files from the rest.
  const base = task.context.base ?? { hash: '0'.repeat(now.hash.length) };
  const [changed, added, wasDirty, others] = await Promise.all([
    tree.changed(base, now).then((paths) => new Set(paths)),
    tree.changed(head, now, 'added').then((paths) => new Set(paths)),
    dirtyBefore(tree, task.context.inherited ?? base, head),
    pathsOfOthers(task, tree, now),
  ]);
  const ours = others.size ? await pathsOfFamily(family, tree, now) : new Set();
  // A slice's state lies in the main checkout, and goes into its parent's commit.
  const statePaths =
    folder === project.root
      ? [...family.flatMap(({ stored }) => store.pathsOf(stored)), ...installedPaths(project)].map((path) =>
          portable(project.root, path),
        )
      : [];
  const isState = under(statePaths);
  const uncommitted = await uncommittedPaths(tree.repository, [...statePaths, ...changed, ...include]);
  const isDocument = under(family.flatMap(ownPaths));
  const [isIncluded, isExcluded] = await Promise.all([matcherOf(include), matcherOf(exclude)]);

  const plan: CommitPlan = { message, paths: [], left_out: [] };
  const ambiguous: Noted[] = [];
  for (const path of uncommitted.sort()) {
    const byName = include.includes(path);
    const owner = isDocument(path) ? undefined : others.get(path);
    const doubt = owner?.unfinished ? `${owner.id} changed it too` : isDocument(path) ? undefined : wasDirty(path);
    const leave = (reason: string) => plan.left_out.push({ path, reason });
    if (!isState(path) && !changed.has(path) && !byName) continue;
    if (isExcluded(path) && !byName) leave('excluded');
    else if (!byName && (added.has(path) || isState(path)) && looksSecret(join(folder, path)))
      leave('it looks like a secret');
    else if (isState(path) || isIncluded(path)) plan.paths.push(path);
    else if (owner && !ours.has(path)) leave(`it is the work of ${owner.id}`);
    else if (doubt) ambiguous.push({ path, reason: doubt });
    else plan.paths.push(path);
  }
  const [first] = ambiguous;
  if (!first) return plan;
  const more = ambiguous.length > 1 ? ` ${ambiguous.length - 1} more paths are in doubt.` : '';
  throw new OwlError('commit_ambiguous', `${first.path} may not be this task's alone: ${first.reason}.${more}`, {
    fix: `Decide for each path: owl commit-push ${task.id} ${showArgv(['--include', first.path])}, or --exclude`,
    details: { task_id: task.id, paths: ambiguous.map(({ path }) => path), ambiguous },
  });
}

/** A plan for reading. `owl init` makes dozens of files, so they come last, and each of its folders is named once. */
export function previewOf({ session: { project } }: Task, plan: CommitPlan): CommitPlan {
  const installed = installedPaths(project).map((path) => portable(project.root, path));
  const folders = installed
    .map((path) => `${path}/`)
    .filter((folder) => plan.paths.filter((path) => path.startsWith(folder)).length > 1);
  const paths = plan.paths.map((path) => folders.find((folder) => path.startsWith(folder)) ?? path);
  const rank = (path: string) => Number(path.startsWith(`${CONTROL}/`) || installed.includes(path));
  return { ...plan, paths: [...new Set(paths)].sort((a, b) => rank(a) - rank(b)) };
}

import type { Context, Tree } from '../../machine/state.js';
import { withSpan } from '../../machine/task-updates.js';
import type { WorkingTree } from '../../system/working-tree.js';
import { type Workflow, worksOnCode } from '../../workflow/workflow.js';
import { pinnedOf, recordIfSound, unlessBroken } from './load.js';
import type { Task } from './task.js';
import { workdirOf } from './workspace.js';

/** The paths that changed while a task had a step at work on the code. */
export async function pathsWorkedOn(
  tree: WorkingTree,
  now: Tree,
  workflow: Workflow,
  context: Context,
): Promise<Set<string>> {
  const isAtWork =
    !context.abandoned &&
    [...workflow.steps.values()].some((step) => worksOnCode(step) && context.steps[step.id]?.running);
  const paths = new Set<string>();
  for (const { from, to } of withSpan(context.spans, isAtWork ? context.tree : undefined, now) ?? []) {
    for (const path of await tree.changed(from, to)) paths.add(path);
  }
  return paths;
}

/** For each path, an unfinished task outside this one's family that has worked on it in the same checkout. */
export async function pathsOfOthers(task: Task, tree: WorkingTree, now: Tree): Promise<Map<string, string>> {
  const { session } = task;
  const family = new Set([task, ...task.descendants()].map(({ id }) => id));
  const owners = new Map<string, string>();
  for (const { id, coding, closed, status } of (await session.store.list()).rows) {
    const record = coding && !closed && status !== 'done' && !family.has(id) && (await recordIfSound(session, id));
    const pinned = record && (await unlessBroken(pinnedOf(session, record)));
    if (!pinned || (await workdirOf(session, record)) !== tree.repository.folder) continue;
    for (const path of await pathsWorkedOn(tree, now, pinned.workflow, record.snapshot.context)) owners.set(path, id);
  }
  return owners;
}

import type { Context, Tree } from '../../machine/state.js';
import { withSpan } from '../../machine/task-updates.js';
import type { WorkingTree } from '../../system/working-tree.js';
import { type Workflow, worksOnCode } from '../../workflow/workflow.js';
import { pinnedOf, recordIfSound, unlessBroken } from './load.js';
import type { Task } from './task.js';
import { workdirOf } from './workspace.js';

/** The paths that changed while a task had a step at work on the code. */
export async function pathsWorkedOn(
  tree: Pick<WorkingTree, 'changed'>,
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

/** Tasks that were open at the same time share their trees, and each comparison starts git. */
function remembering(tree: WorkingTree): Pick<WorkingTree, 'changed'> {
  const known = new Map<string, Promise<string[]>>();
  return { changed: (from, to) => known.getOrInsertComputed(JSON.stringify([from, to]), () => tree.changed(from, to)) };
}

/** One member at a time, since a thousand would start a thousand gits at once. */
export async function pathsOfFamily(family: Task[], tree: WorkingTree, now: Tree): Promise<Set<string>> {
  const trees = remembering(tree);
  const paths = new Set<string>();
  for (const { workflow, context } of family)
    for (const path of await pathsWorkedOn(trees, now, workflow, context)) paths.add(path);
  return paths;
}

interface Owner {
  id: string;
  unfinished: boolean;
}

/**
 * For each path, a task outside this one's family that has worked on it in the same checkout. A task that finished
 * while this one was open still owns what it left uncommitted, for as long as nobody changes it.
 */
export async function pathsOfOthers(task: Task, tree: WorkingTree, now: Tree): Promise<Map<string, Owner>> {
  const { session } = task;
  const family = new Set([task, ...task.descendants()].map(({ id }) => id));
  const owners = new Map<string, Owner>();
  const trees = remembering(tree);
  for (const { id, status } of await session.store.coders(task.record.created_at)) {
    const unfinished = status === 'open';
    const record = !family.has(id) && (await recordIfSound(session, id));
    const pinned =
      record &&
      (unfinished || record.last_event.at >= task.record.created_at) &&
      (await unlessBroken(pinnedOf(session, record)));
    if (!pinned || (await workdirOf(session, record)) !== tree.repository.folder) continue;
    const { context } = record.snapshot;
    const since = new Set(unfinished ? [] : await trees.changed(context.tree ?? now, now));
    for (const path of await pathsWorkedOn(trees, now, pinned.workflow, context))
      if (!since.has(path) && !owners.get(path)?.unfinished) owners.set(path, { id, unfinished });
  }
  return owners;
}

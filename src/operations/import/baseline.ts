import type { Tree } from '../../machine/state.js';
import { workingTreeAt } from '../engine/workspace.js';
import type { Session } from '../session.js';

export interface Trees {
  /** What stands in for the tree at a task's start. */
  start?: Tree;
  now?: Tree;
}

/** Each costs a call of git. Beyond it tasks get no baseline, which puts every path of their commits in doubt. */
const MOST_PATHS = 1000;

/**
 * Nothing says whose the uncommitted files are. So a task starts from a tree in which each of them has a text that
 * is neither the committed nor the present one: its commit then finds them both changed since its start and
 * uncommitted before it, and asks about each. What changes after the import is told apart as for any task.
 */
export async function treesForImport(session: Session): Promise<Trees> {
  const tree = await workingTreeAt(session, session.project.root);
  const now = await tree?.snapshot();
  if (!tree || !now) return {};
  const uncommitted = await tree.changed(await tree.head(), now);
  if (uncommitted.length > MOST_PATHS) return { now };
  const unknown = uncommitted.map((path) => [path, 'Uncommitted when the task was imported.\n'] as const);
  return { start: await tree.snapshot(new Map(unknown)), now };
}

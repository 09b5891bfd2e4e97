import type { Known } from '../../generated/handoff.js';
import { portable } from '../../project/containment.js';
import { installedPaths } from '../../project/installed.js';
import { askGit, branchOf } from '../../system/git.js';
import { outputHashes } from '../engine/artifact-files.js';
import type { Task } from '../engine/task.js';
import { workingTreeOf } from '../engine/workspace.js';

async function checkoutOf({ session, record }: Task): Promise<Partial<Known>> {
  const tree = await workingTreeOf(session, record);
  if (!tree) return {};
  const [now, branch] = await Promise.all([tree.snapshot(), branchOf(tree.repository.folder)]);
  const { project } = session;
  const installed = new Set(installedPaths(project).map((path) => portable(project.root, path)));
  const changed_files =
    now && (await tree.changed({ hash: await tree.ofCommit(now.head) }, now)).filter((path) => !installed.has(path));
  return { branch, commit: now?.head, tree: now?.hash, changed_files };
}

/** What the engine knows of a task and its checkout at this moment. */
export async function knownOf(task: Task): Promise<Known> {
  const { seq, id } = task.record.last_event;
  const hashes = [...task.workflow.steps.values()].flatMap((step) => Object.entries(outputHashes(task, step)));
  return {
    event: { seq, id },
    status: task.summary.status,
    steps: task.snapshot.value.steps,
    children: task.context.children,
    artifacts: Object.fromEntries(hashes.flatMap(([key, { hash }]) => (hash ? [[key, hash]] : []))),
    ...(await checkoutOf(task)),
  };
}

/** What is no longer as a handoff found it. Each text reads `then -> now`. */
export interface Differences {
  status?: string;
  event?: string;
  steps?: string[];
  children?: string[];
  artifacts?: string[];
  branch?: string;
  commit?: string;
  /** Files whose content is not what it was. */
  files?: string[];
  /** Files that were uncommitted in another checkout. Their changes may not have arrived here. */
  elsewhere?: string[];
}

const arrow = (then = 'none', now = 'none') => (then === now ? undefined : `${then} -> ${now}`);

function changedKeys(then: Record<string, string> = {}, now: Record<string, string> = {}): string[] {
  return Object.keys({ ...then, ...now }).filter((key) => then[key] !== now[key]);
}

async function fileDifferences({ session, record }: Task, then: Known, now: Known): Promise<Differences> {
  const tree = await workingTreeOf(session, record);
  if (!tree || !then.tree || !now.tree || then.tree === now.tree) return {};
  const base = await tree.available({ hash: then.tree, head: then.commit });
  const files = () => tree.changed({ hash: base }, { hash: now.tree ?? base });
  if (base === then.tree) return { files: await files() };
  const elsewhere = then.changed_files ?? [];
  if (then.commit && (await askGit(tree.repository.folder, ['cat-file', '-e', then.commit])) === undefined)
    return {
      elsewhere,
      commit: `${then.commit.slice(0, 10)} (not in this clone) -> ${now.commit?.slice(0, 10) ?? 'none'}`,
    };
  const uncertain = new Set(elsewhere);
  return { elsewhere, files: (await files()).filter((path) => !uncertain.has(path)) };
}

export async function differencesOf(task: Task, then: Known, now: Known): Promise<Differences> {
  const states = (key: 'steps' | 'children') =>
    changedKeys(then[key], now[key]).map((id) => `${id}: ${arrow(then[key]?.[id], now[key]?.[id]) ?? ''}`);
  const fate = (key: string) => (!then.artifacts[key] ? 'written' : now.artifacts[key] ? 'edited' : 'removed');
  const all: Differences = {
    status: arrow(then.status, now.status),
    event: then.event.id === now.event.id ? undefined : `${then.event.seq} -> ${now.event.seq}`,
    steps: states('steps'),
    children: states('children'),
    artifacts: changedKeys(then.artifacts, now.artifacts).map((key) => `${key}: ${fate(key)}`),
    branch: arrow(then.branch, now.branch),
    commit: arrow(then.commit?.slice(0, 10), now.commit?.slice(0, 10)),
    ...(await fileDifferences(task, then, now)),
  };
  return Object.fromEntries(
    Object.entries(all).filter(([, value]) => (value as string | string[] | undefined)?.length),
  );
}

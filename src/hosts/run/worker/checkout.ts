// The worker's checkout: whose code lies in it, and how code gets in.
import { join } from 'node:path';
import { OwlError } from '../../../errors.js';
import { pathsWorkedOn } from '../../../operations/engine/attribution.js';
import { loadTask, unlessBroken } from '../../../operations/engine/load.js';
import { workdirOf, workingTreeAt } from '../../../operations/engine/workspace.js';
import type { Session } from '../../../operations/session.js';
import type { Project } from '../../../project/project.js';
import { findRepository } from '../../../project/repository.js';
import { withLock } from '../../../store/filesystem/lock.js';
import type { TaskRow } from '../../../store/record.js';
import { uncommittedPaths } from '../../../system/commit.js';
import { askGit, contains, tryGit } from '../../../system/git.js';
import { runGroup } from '../../../system/process-group.js';
import type { Run } from '../context.js';
import { runFolder } from '../log.js';

const FETCH_MS = 120_000;

/** Owl could not tell the changes of two workers in one folder apart. */
export async function asOnlyWorker<T>(project: Project, work: () => Promise<T>): Promise<T> {
  const folder = findRepository(project.root)?.gitDir ?? runFolder(project, 'worker');
  let isHeld = false as boolean;
  try {
    return await withLock(join(folder, 'owl-worker.lock'), () => ((isHeld = true), work()), 0);
  } catch (error) {
    if (isHeld || !(error instanceof OwlError)) throw error;
    throw new OwlError('busy', 'This checkout has a worker already.', { fix: 'Start this one in a clone of its own.' });
  }
}

/** The open tasks that have worked on this checkout's code. */
export async function openCoders({ store }: Session): Promise<TaskRow[]> {
  return (await store.coders(new Date().toISOString())).filter(({ status }) => status === 'open');
}

/** Those of the coders whose code is still uncommitted. */
export async function occupants(session: Session, coders: TaskRow[]): Promise<TaskRow[]> {
  const { root } = session.project;
  const tree = coders.length > 0 ? await workingTreeAt(session, root) : undefined;
  const uncommitted = tree ? await uncommittedPaths(tree.repository) : [];
  const now = uncommitted.length > 0 ? await tree?.snapshot() : undefined;
  if (!tree || !now) return [];
  const found: TaskRow[] = [];
  for (const row of coders) {
    const task = await unlessBroken(loadTask(session, row.id));
    if (!task || (await workdirOf(session, task.record)) !== root) continue;
    const paths = await pathsWorkedOn(tree, now, task.workflow, task.context);
    if (uncommitted.some((path) => paths.has(path))) found.push(row);
  }
  return found;
}

/** Fast-forwards a clean checkout to its upstream, if it has one. Returns why it stays behind. */
export async function keepUp({ project: { root }, options }: Run): Promise<string | undefined> {
  if (!findRepository(root) || !(await askGit(root, ['rev-parse', '--abbrev-ref', '@{upstream}']))) return undefined;
  const env = { ...options.env, OWL_DATABASE_URL: undefined, GIT_TERMINAL_PROMPT: '0' };
  const fetched = await runGroup(['git', 'fetch', '--quiet'], { cwd: root, env, stdio: 'ignore' }, FETCH_MS);
  if (fetched.exit_code !== 0) return '`git fetch` fails.';
  if (await contains(root, 'HEAD', '@{upstream}')) return undefined;
  if (await askGit(root, ['status', '--porcelain', '--untracked-files=no'])) return 'it has uncommitted changes.';
  const merge = ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', '@{upstream}'];
  const { status, said } = await tryGit(root, merge);
  return status === 0 ? undefined : said.replace(/^hint:.*\n?/gm, '').replace(/\s+/g, ' ');
}

import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { OwlError } from '../errors.js';
import { isWithin } from '../project/containment.js';
import type { Repository } from '../project/repository.js';
import { askGit, git, type GitOptions, headOf, joinZ, splitZ, treeEntries, tryGit } from './git.js';
import { stageCommit, stageTexts, withScratchIndex } from './scratch-index.js';

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

/** Git matches every file against each path that it is given, so with many it is quicker to give none. */
const MOST_PATHS = 100;

/** The paths under a folder that differ from HEAD, staged or not, from the top of the checkout. */
async function uncommittedIn(folder: string, within = ['.']): Promise<string[]> {
  const status = ['--literal-pathspecs', 'status', '--porcelain', '-z', '--untracked-files=all', '--no-renames'];
  const entries = splitZ(await git(folder, [...status, '--', ...within]));
  return [...new Set(entries.map((entry) => entry.slice('XY '.length)))];
}

/** Given the only paths that are `wanted`, it may leave out the others. */
export async function uncommittedPaths({ folder, prefix }: Repository, wanted: string[] = []): Promise<string[]> {
  const within = wanted.filter((path) => path && isWithin(folder, resolve(folder, path)));
  return (await uncommittedIn(folder, within.length > 0 && within.length <= MOST_PATHS ? within : undefined)).map(
    (path) => path.slice(prefix.length),
  );
}

export async function isIgnored({ folder }: Repository, path: string): Promise<boolean> {
  return (await askGit(folder, ['check-ignore', '--quiet', '--', path])) !== undefined;
}

export interface CommitContents {
  message: string;
  paths: string[];
  /** Those of the paths that are to leave the repository, even if a file of that name is still on disk. */
  removed: string[];
  /** Files to commit with a text that they do not have yet. */
  texts: Map<string, string>;
}

/**
 * Commits just these paths, through the user's hooks, and leaves all else in the index as it was.
 * Returns the paths that a hook made and added.
 */
export async function commitOnly(
  repository: Repository,
  scratch: string,
  { message, paths, removed, texts }: CommitContents,
): Promise<string[]> {
  const { folder, top, prefix, gitDir } = repository;
  const unfinished = Object.entries(UNFINISHED).find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
  if (unfinished)
    throw new OwlError('commit_failed', `A ${unfinished} is in progress.`, {
      fix: `Finish or abort the ${unfinished}, then run the command again.`,
    });
  if (existsSync(join(gitDir, 'index.lock'))) {
    throw new OwlError('busy', `Another git process holds ${join(gitDir, 'index.lock')}.`, {
      fix: 'Run the command again. If no git is running, delete that file.',
    });
  }
  const [parent, uncommitted] = await Promise.all([headOf(folder), uncommittedIn(top)]);
  const fromTop = (path: string) => prefix + path;
  const planned = new Set([...paths, ...texts.keys()].map(fromTop));
  const extra = await withScratchIndex(scratch, join(gitDir, 'index'), async (index) => {
    const env = { GIT_INDEX_FILE: index };
    const isClean = async () => (await askGit(folder, ['diff', '--cached', '--quiet'], { env })) !== undefined;
    const gone = new Set(removed);
    if (!parent) await git(folder, ['read-tree', '--empty'], { env });
    else if (!(await stageCommit(folder, parent, [], env)))
      throw new OwlError('commit_failed', `Git cannot read the commit ${parent}.`, { fix: 'git fsck' });
    await git(folder, ['update-index', '--force-remove', '-z', '--stdin'], { env, input: joinZ(removed) });
    await git(folder, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      env,
      input: joinZ(paths.filter((path) => !gone.has(path))),
    });
    await stageTexts(repository, texts, env);
    if (await isClean()) return [];
    await commit(folder, ['commit', '--file=-'], { env, input: message });

    // A hook that runs `git add` can bring in other people's files, and put the texts back to what is on disk.
    const before = parent ?? (await git(top, ['mktree'], { input: '' }));
    const taken = splitZ(await git(top, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', before, 'HEAD']));
    const added = taken.filter((path) => !planned.has(path));
    // Git lists a nested repository with a closing slash, and commits it without one.
    const others = new Set(uncommitted.map((path) => path.replace(/\/$/, '')));
    await resetPaths(
      top,
      before,
      added.filter((path) => others.has(path)),
      env,
    );
    await stageTexts(repository, texts, env);
    if (!(await isClean()))
      await commit(folder, ['-c', 'core.hooksPath=/dev/null', 'commit', '--amend', '--no-edit', '--allow-empty'], {
        env,
      });
    return added.filter((path) => !others.has(path));
  });
  // The commit went past the user's index, which would otherwise show it as undone.
  const head = await headOf(folder);
  if (head) await resetPaths(top, head, [...planned, ...extra]);
  return extra.map((path) => posix.relative(`/${prefix}`, `/${path}`));
}

async function commit(folder: string, args: string[], options: GitOptions): Promise<void> {
  const { status, said } = await tryGit(folder, [...args, '--quiet', '--cleanup=whitespace'], options);
  if (status !== 0)
    throw new OwlError('commit_failed', `Git refused the commit: ${said || `it exited with ${String(status)}.`}`, {
      details: { output: said },
    });
}

/**
 * Gives files in an index the content that they have in a commit or tree, named by its id. `git reset` would keep an empty
 * file as one that is only intended to be added, and in git 2.39 it crashes on a sparse index.
 */
async function resetPaths(top: string, source: string, paths: string[], env?: NodeJS.ProcessEnv): Promise<void> {
  if (paths.length === 0) return;
  const present = await treeEntries(top, source);
  // Mode 0 removes an entry, whichever object it names.
  const entries = paths.map((path) => present.get(path) ?? `0 ${source}\t${path}`);
  await git(top, ['update-index', '-z', '--index-info'], { env, input: joinZ(entries) });
}

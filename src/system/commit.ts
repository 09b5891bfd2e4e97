import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OwlError } from '../errors.js';
import type { Repository } from '../project/repository.js';
import { askGit, git, headOf, joinZ, splitZ, tryGit } from './git.js';
import { stageTexts, withScratchIndex } from './scratch-index.js';

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

/** The paths under the repository's folder that differ from HEAD, staged or not. */
export async function uncommittedPaths({ folder, prefix }: Repository): Promise<string[]> {
  const entries = splitZ(
    await git(folder, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--', '.']),
  );
  return [...new Set(entries.map((entry) => entry.slice('XY '.length + prefix.length)))];
}

export async function isIgnored({ folder }: Repository, path: string): Promise<boolean> {
  return (await askGit(folder, ['check-ignore', '--quiet', '--', path])) !== undefined;
}

export interface CommitContents {
  message: string;
  paths: string[];
  /** Files to commit with a text that they do not have yet. */
  texts: Map<string, string>;
}

/** Commits just these paths, through the user's hooks, and leaves all else in the index as it was. */
export async function commitOnly(
  repository: Repository,
  scratch: string,
  { message, paths, texts }: CommitContents,
): Promise<void> {
  const { folder, gitDir } = repository;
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
  await withScratchIndex(scratch, join(gitDir, 'index'), async (index) => {
    const env = { GIT_INDEX_FILE: index };
    await git(folder, ['read-tree', ...((await headOf(folder)) ? ['--reset', 'HEAD'] : ['--empty'])], { env });
    await git(folder, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      env,
      input: joinZ(paths),
    });
    await stageTexts(repository, texts, env);
    if ((await askGit(folder, ['diff', '--cached', '--quiet'], { env })) !== undefined) return;
    const { status, said } = await tryGit(folder, ['commit', '--quiet', '--cleanup=whitespace', '--file=-'], {
      env,
      input: message,
    });
    if (status !== 0)
      throw new OwlError('commit_failed', `Git refused the commit: ${said || `it exited with ${String(status)}.`}`, {
        details: { output: said },
      });
  });
}

/** Brings the user's index up to HEAD for paths that were committed past it. */
export async function refreshIndex({ folder }: Repository, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git(
    folder,
    ['--literal-pathspecs', 'reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul', 'HEAD'],
    { input: joinZ(paths) },
  );
}

import { randomBytes } from 'node:crypto';
import { copyFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible, ifPresent, removeFile } from '../project/files.js';
import type { Repository } from '../project/repository.js';
import { git, joinZ, tryGit } from './git.js';

/** Scratch indexes and private objects are a cache, so speed matters more than size or durability. */
export const QUICK = [
  'core.looseCompression=0',
  'core.fsync=none',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'core.hooksPath=/dev/null',
].flatMap((setting) => ['-c', setting]);

/** Runs `work` on a copy of a git index, so that what the user has staged is never touched. */
export async function withScratchIndex<T>(
  folder: string,
  source: string | undefined,
  work: (index: string) => Promise<T>,
): Promise<T> {
  const index = join(folder, `scratch-${randomBytes(6).toString('hex')}`);
  try {
    ifPresent(() => {
      if (!source) return;
      // Git distrusts the cached size and time of files that are as new as the index, so the copy keeps its age.
      const { atime, mtimeMs } = statSync(source);
      copyFileSync(source, index);
      utimesSync(index, atime, Math.floor(mtimeMs) / 1000);
    });
    return await work(index);
  } finally {
    // Right now, this would wait for the disk to finish what git wrote.
    setImmediate(ifPossible, () => removeFile(index));
  }
}

/**
 * How an index differs from a commit at these pathspecs, or undefined if there is no such commit. Git answers without
 * reading a file, or the trees that are unchanged.
 */
async function differences(folder: string, commit: string, paths: string[], env?: NodeJS.ProcessEnv) {
  const diff = ['-c', 'core.quotePath=true', 'diff-index', '-r', '--cached', '--ignore-submodules=none'];
  // A file that is only intended to be added passes for an empty one in the first view, and for none in the second.
  const views = await Promise.all(
    ['--ita-visible-in-index', '--ita-invisible-in-index'].map((view) =>
      tryGit(folder, [...diff, view, commit, '--', ...paths], { env }),
    ),
  );
  return views.every(({ status }) => status === 0) ? views.map(({ stdout }) => stdout).join('') : undefined;
}

export const indexEquals = async (folder: string, commit: string) => (await differences(folder, commit, [])) === '';

/** Gives an index what a commit has at these pathspecs. False if there is no such commit. */
export async function stageCommit(folder: string, commit: string, paths: string[], env: NodeJS.ProcessEnv) {
  const lines = await differences(folder, commit, paths, env);
  // Each line begins with the commit's mode, the index's mode, and the commit's object.
  const input = lines?.replace(/^:(\d+) \d+ (\w+) [^\t]+/gm, '$1 $2');
  if (input) await git(folder, [...QUICK, 'update-index', '--index-info'], { env, input });
  return lines !== undefined;
}

/** Stages texts that are not on disk yet, by their paths from the repository's folder. */
export async function stageTexts(
  { folder, prefix }: Repository,
  texts: Map<string, string>,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  if (texts.size === 0) return;
  const entries: string[] = [];
  for (const [path, input] of texts) {
    entries.push(
      `100644 ${await git(folder, ['hash-object', '-w', '--stdin', `--path=${path}`], { env, input })}\t${prefix}${path}`,
    );
  }
  await git(folder, ['update-index', '--add', '-z', '--index-info'], { env, input: joinZ(entries) });
}

import { randomBytes } from 'node:crypto';
import { copyFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible, ifPresent, removeFile } from '../project/files.js';
import type { Repository } from '../project/repository.js';
import { askGit, git, joinZ } from './git.js';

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

/** Whether an index holds just what a commit does. Git answers without reading a file, or the trees that are unchanged. */
export async function indexEquals(folder: string, commit: string, env?: NodeJS.ProcessEnv): Promise<boolean> {
  const args = ['diff-index', '--cached', '--quiet', '--ignore-submodules=none', commit, '--'];
  return (await askGit(folder, args, { env })) !== undefined;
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

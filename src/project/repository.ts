import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { portable } from './containment.js';
import { readText } from './files.js';
import { foldersUpFrom } from './project.js';

export interface Repository {
  /** The folder that Owl works in. */
  folder: string;
  /** That folder's path from the top of the checkout, with a closing slash. Empty at the top. */
  prefix: string;
  top: string;
  gitDir: string;
  /** What all worktrees of the clone share. */
  commonDir: string;
}

/** Finds the git checkout around a folder from its files, since starting git would cost every command 5 ms. */
export function findRepository(folder: string): Repository | undefined {
  for (const top of foldersUpFrom(folder)) {
    const marker = join(top, '.git');
    const stats = statSync(marker, { throwIfNoEntry: false });
    if (!stats) continue;
    const gitDir = stats.isFile()
      ? resolve(
          top,
          readText(marker)
            ?.replace(/^gitdir:/, '')
            .trim() ?? '',
        )
      : marker;
    if (!existsSync(join(gitDir, 'HEAD'))) continue;
    const commonDir = resolve(gitDir, readText(join(gitDir, 'commondir'))?.trim() ?? '.');
    return { folder, prefix: top === folder ? '' : `${portable(top, folder)}/`, top, gitDir, commonDir };
  }
  return undefined;
}

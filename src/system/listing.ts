import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findRepository } from '../project/repository.js';
import { askGit, git, splitZ, tryGit } from './git.js';

const LIST = ['ls-files', '-z', '--exclude-standard'];
const COMMITS = 500;

/** Outside git an empty repository stands in, so that `.gitignore` means exactly what it would mean there. */
async function filesOutsideGit(folder: string): Promise<string[]> {
  using standIn = mkdtempDisposableSync(join(tmpdir(), 'owl-listing-'));
  await git(standIn.path, ['init', '--quiet', '--bare', '--template=']);
  const env = { GIT_DIR: standIn.path, GIT_WORK_TREE: folder };
  return splitZ(await git(folder, [...LIST, '--others', '--exclude=node_modules'], { env }));
}

/** The files in a folder that no ignore rule covers, tracked or not. A deleted file may be among them. */
export async function unignoredFiles(folder: string): Promise<string[]> {
  const isCovered = async () => (await askGit(folder, ['check-ignore', '--quiet', '.'])) !== undefined;
  const repository = findRepository(folder);
  // A project that a repository above it ignores whole is as good as outside git.
  if (!repository || (repository.prefix && (await isCovered()))) return filesOutsideGit(folder);
  const list = async (...flags: string[]) => splitZ(await git(folder, [...LIST, ...flags]));
  const [all, forced] = await Promise.all([list('--cached', '--others'), list('--cached', '--ignored')]);
  return [...new Set(all).difference(new Set(forced))];
}

/** How many of the latest commits changed each file, the most changed first. */
export async function mostChanged(folder: string): Promise<[path: string, commits: number][]> {
  if (!findRepository(folder)) return [];
  const flags = ['-z', '--format=', '--name-only', '--no-renames', '--no-show-signature', '--relative'];
  const { stdout } = await tryGit(folder, ['log', `--max-count=${COMMITS}`, ...flags], { maxBytes: 16 * 1024 * 1024 });
  const counts = new Map<string, number>();
  for (const path of splitZ(stdout)) counts.set(path, (counts.get(path) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

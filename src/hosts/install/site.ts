import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { isWithin } from '../../project/containment.js';
import { ifPresent, readAuthored } from '../../project/files.js';
import { MANIFEST } from '../../project/installed.js';
import { foldersUpFrom } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import type { Scope } from '../render.js';

/** Git's ignore file for one clone. It goes by this name wherever the git folder is. */
export const EXCLUDE = '.git/info/exclude';

/** A project or a home folder, as a place that Owl installs into. */
export interface Site {
  scope: Scope;
  root: string;
  /** Relative to the root. */
  manifest: string;
}

/** A path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  const existing = [...foldersUpFrom(path)].find((part) => existsSync(part)) ?? path;
  return join(realpathSync.native(existing), relative(existing, path));
}

export const projectSite = (root: string): Site => ({ scope: 'project', root, manifest: MANIFEST });

export const homeSite = (env: NodeJS.ProcessEnv): Site => ({
  scope: 'global',
  root: realPath(resolve(env.HOME || homedir())),
  manifest: '.config/owl/manifest.json',
});

/** A path as people read it. */
export const shownAt = ({ scope }: Site, path: string) => (scope === 'global' ? `~/${path}` : path);

/**
 * The file behind a path, or undefined if the path leads out of the site. A home folder's links may lead anywhere,
 * since dotfiles are often kept that way.
 */
export function locate({ scope, root }: Site, path: string): string | undefined {
  if (path === EXCLUDE) {
    const repository = findRepository(root);
    return repository && join(repository.commonDir, 'info', 'exclude');
  }
  if (!isWithin(root, resolve(root, path))) return undefined;
  const file = realPath(resolve(root, path));
  return scope === 'global' || (isWithin(root, file) && !isWithin(join(root, '.git'), file)) ? file : undefined;
}

/** One of Owl's own files. Whatever an editor made of it, it can be compared. */
export const readOwn = (file: string) => ifPresent(() => readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));

/** A file that will be written back, so it keeps its byte order mark, and is refused if it is not UTF-8. */
export const readExactly = (file: string) =>
  readAuthored(file, Infinity) === undefined ? undefined : readFileSync(file, 'utf8');

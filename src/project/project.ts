import { mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { OwlError } from '../errors.js';
import { type Config, configPath, CONTROL, parseConfig, resolveRoles, type Roles } from './config.js';
import { ifPresent, readAuthored } from './files.js';

export interface Project {
  root: string;
  config: Config;
  roles: Roles;
}

/** Holds the worktrees that Owl makes. */
export const WORKTREES = join(CONTROL, 'worktrees');

/** Holds the files of tasks that are stored in a database. Each task's folder has a note of what was copied. */
export const COPIES = join(CONTROL, 'copies');
export const COPY_NOTE = 'owl-copy.json';

const isProject = (folder: string) =>
  ifPresent(() => statSync(join(folder, CONTROL), { throwIfNoEntry: false }))?.isDirectory() ?? false;

export function* foldersUpFrom(start: string): Generator<string> {
  let folder = start;
  for (; folder !== dirname(folder); folder = dirname(folder)) yield folder;
  yield folder;
}

/** Splits a path inside one of Owl's worktrees into the main checkout and the worktree's name. */
export function worktreeAround(path: string): { root: string; name: string } | undefined {
  const [root, rest] = path.split(`${sep}${WORKTREES}${sep}`);
  return root && rest ? { root, name: rest.split(sep)[0] ?? '' } : undefined;
}

/** The given root, or else the nearest folder upward that holds `.owl/`. */
export function findRoot(cwd: string, given: string | undefined): string {
  const wanted = resolve(cwd, given ?? '.');
  const start = ifPresent(() => realpathSync.native(wanted)) ?? wanted;
  const main = worktreeAround(start)?.root;
  for (const folder of main ? [main] : given === undefined ? foldersUpFrom(start) : [start])
    if (isProject(folder)) return folder;
  throw new OwlError(
    'project_root_not_found',
    `There is no ${CONTROL}/ in ${start}${given === undefined ? ' or above it' : ''}.`,
    { details: { start } },
  );
}

/** How people tell checkouts apart, of which a host may have many. */
export const checkoutName = ({ root }: Project) => `${hostname()}:${root}`;

export function readConfigText(root: string): string {
  return readAuthored(configPath(root)) ?? '';
}

export function openProject(root: string, configText = readConfigText(root)): Project {
  const config = parseConfig(configText, root);
  return { root, config, roles: resolveRoles(root, config) };
}

/** Makes a folder that only its owner reads and that git never sees, wherever it is. */
export function ensurePrivateFolder(folder: string): string {
  const rules = join(folder, '.gitignore');
  // It is empty while another process writes it, and stays so if that one dies. So it is filled, and never emptied.
  if (!ifPresent(() => statSync(rules, { throwIfNoEntry: false }))?.size) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(rules, '', { flag: 'a' });
    writeFileSync(rules, '*\n', { flag: 'r+' });
  }
  return folder;
}

import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { limits } from '../../../limits.js';
import { checkSize, ifPresent } from '../../../project/files.js';
import { COPY_NOTE } from '../../../project/project.js';
import { LOG_FILE, RECORD_FILE } from '../../../store/filesystem/layout.js';
import { parseRecord } from '../../../store/filesystem/task-files.js';
import { TASK_ID } from '../../../store/task-id.js';
import { looksSecret } from '../../../system/secrets.js';
import type { Session } from '../../session.js';
import { HANDOFFS } from '../handoff-folder.js';

/** What a path belongs to. A shelf is a folder of task folders. */
export const Area = { shelf: 0, task: 1, document: 2, pattern: 3 } as const;

const TASK_FOLDER = new RegExp(`^(?:\\d{4}-\\d\\d-\\d\\d-)?(${TASK_ID.source})(?:-|$)`);
const DOCUMENT = /\.(md|mdx|markdown|txt|rst|adoc)$/i;

/** A task's folder has one of these. */
export const TITLE_FILES = [RECORD_FILE, COPY_NOTE];

export const taskIdOf = (name: string) => TASK_FOLDER.exec(name)?.[1];

export interface Roots {
  /** The folders to search, each with its area. One that lies inside another keeps its own. */
  areas: [path: string, area: number][];
  archive: string | undefined;
  /** Holds the index, which must not index itself. */
  local: string;
}

export async function rootsOf({ project: { root, roles, config }, env, store }: Session): Promise<Roots> {
  const { live, archive } = await store.shelves();
  const real = (path: string) => ifPresent(() => realpathSync.native(path)) ?? path;
  const patterns = (config.settings.search?.folders ?? []).map((folder) =>
    /^~[/\\]/.test(folder) ? join(env.HOME ?? homedir(), folder.slice(2)) : resolve(root, folder),
  );
  const areas: Roots['areas'] = [
    [real(live), Area.shelf],
    [real(archive), Area.shelf],
    [real(roles.docs), Area.document],
    ...patterns.map((path): [string, number] => [real(path), Area.pattern]),
  ];
  return {
    areas: areas.filter(([path], at) => areas.findIndex(([other]) => other === path) === at),
    archive: archive === live ? undefined : real(archive),
    local: real(roles.local_state),
  };
}

export function isSearched(area: number, name: string, isFolder: boolean): boolean {
  if (name.startsWith('.') || name === 'node_modules' || name.endsWith('.owl-tmp')) return false;
  if (area === Area.shelf) return isFolder && TASK_FOLDER.test(name);
  if (area === Area.task) return name !== LOG_FILE && name !== HANDOFFS;
  return isFolder || area === Area.pattern || DOCUMENT.test(name);
}

/** A task's title is that of its record. Binaries and secrets have no text. */
export function textOf(path: string, area: number): { title: string; body: string; archived?: unknown } {
  if (area === Area.task && TITLE_FILES.includes(basename(path))) {
    const { title, id, archived }: { title?: unknown; id?: unknown; archived?: unknown } = parseRecord(path) ?? {};
    return { title: typeof title === 'string' ? title : '', body: typeof id === 'string' ? id : '', archived };
  }
  checkSize(path, statSync(path).size, limits.artifactBytes);
  const body = looksSecret(path) ? undefined : readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  if (body === undefined || body.includes('\0')) return { title: '', body: '' };
  if (area === Area.task) return { title: '', body };
  const { name } = parse(path);
  const heading = DOCUMENT.test(path) ? /^# +(.+)/m.exec(body)?.[1]?.trim().slice(0, limits.titleLength) : undefined;
  const named = /^(index|readme)$/i.test(name) ? basename(dirname(path)) : name;
  return { title: heading ? `${heading} (${named})` : named, body };
}

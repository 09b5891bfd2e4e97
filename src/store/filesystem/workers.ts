import { join } from 'node:path';
import { hashText } from '../../hash.js';
import { parseJson } from '../../json.js';
import { namesIn, readText, removeFile, replaceFile } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { WORKER_SILENCE_SECONDS } from '../record.js';
import type { Presence, Worker } from '../store.js';
import { sharedFolder } from './claims.js';

export function findWorkers(project: Project): Worker[] {
  const folder = sharedFolder(project, 'workers');
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const found = parseJson(readText(join(folder, name)) ?? '') as (Presence & { seen_ms: number }) | undefined;
      if (!found) return [];
      const { seen_ms, ...presence } = found;
      const silent_seconds = Math.max(0, Date.now() - seen_ms) / 1000;
      return silent_seconds <= WORKER_SILENCE_SECONDS ? [{ ...presence, silent_seconds }] : [];
    });
}

export function announce(project: Project, presence: Presence | undefined): void {
  const path = join(sharedFolder(project, 'workers'), `${hashText(project.root)}.json`);
  if (presence) replaceFile(path, JSON.stringify({ ...presence, seen_ms: Date.now() }));
  else removeFile(path);
}

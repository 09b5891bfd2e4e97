import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Snapshot } from '../../src/index.js';
import type { Sandbox } from './sandbox.js';

const UNSHARED = /^(\.git|\.owl\/local)(\/|$)|^tasks\/index\.yaml/;

/** A task's files without what differs from run to run. */
function gist(name: string, text: string): string {
  if (name === 'events.jsonl') return text.replace(/^\{"id":"[^"]+","type":"([^"]+)".*\}$/gm, '$1');
  if (name !== 'task.yaml') return text;
  const { value, context } = (JSON.parse(text) as { snapshot: Snapshot }).snapshot;
  return JSON.stringify([value, context.archived_at !== undefined]);
}

/** Every file and folder that a project shares, ignored and empty ones too, and what git makes of them. */
export function footprint(project: Sandbox): string {
  const entries = readdirSync(project.root, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const file = join(entry.parentPath, entry.name);
    const path = relative(project.root, file).replaceAll('\\', '/');
    if (UNSHARED.test(path)) return [];
    return entry.isFile() ? `${path}\n${gist(entry.name, readFileSync(file, 'utf8'))}` : path;
  });
  return [...entries, ...project.git('status', '--porcelain', '--untracked-files=all').split('\n')]
    .map((entry) => entry.replace(/(\d{4}-\d\d-\d\d-)?TASK-\w{6}/g, 'TASK'))
    .sort()
    .join('\n');
}

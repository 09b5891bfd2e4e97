import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inside } from '../../project/containment.js';
import { ifPresent } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import type { TaskChange } from '../store.js';
import type { Plan } from './journal.js';
import { holdsTask, type Layout, LOG_FILE, RECORD_FILE } from './layout.js';
import { renderEvents, renderRecord } from './task-files.js';

const CONFLICT_MARKER = /^(<{7}|={7}|>{7}|\|{7})( |$)/;

const textOf = (path: string) => ifPresent(() => new TextDecoder().decode(readFileSync(path)));

/** A merge can leave a task in two folders: one side archived it, and the other went on. */
function foldersOf(layout: Layout, id: string): string[] {
  return layout.places(id).flatMap((place) => (place.id === id && holdsTask(place.folder) ? [place.folder] : []));
}

export function salvageLines(layout: Layout, id: string): string[] {
  const lines = foldersOf(layout, id).flatMap((folder) => textOf(inside(folder, LOG_FILE))?.split('\n') ?? []);
  return [...new Set(lines.map((line) => line.trim()))].filter((line) => line && !CONFLICT_MARKER.test(line));
}

/** What it replaces is copied to the local role, and a second folder is kept inside the first. */
export function planRebuild(
  { root, roles }: Project,
  layout: Layout,
  { record, events }: TaskChange,
  plan: Plan,
): void {
  const [folder = layout.liveFolder(record.id), ...twins] = foldersOf(layout, record.id).map((path) =>
    inside(root, path),
  );
  const mark = record.last_event.seq;
  for (const [name, text] of [
    [RECORD_FILE, renderRecord(record)],
    [LOG_FILE, renderEvents(events)],
  ] as const) {
    const before = textOf(inside(folder, name));
    if (before !== undefined)
      plan.writes.push({ path: join(roles.local_state, 'backup', `${record.id}-${mark}`, name), text: before });
    plan.writes.push({ path: inside(folder, name), text });
  }
  plan.moves.push(...twins.map((from, position) => ({ from, to: join(folder, `duplicate-${mark + position}`) })));
  const to = layout.destination(record, folder);
  if (to !== folder) plan.moves.push({ from: folder, to });
}

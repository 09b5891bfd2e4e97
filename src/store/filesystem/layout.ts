import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { TaskRecord } from '../../generated/task.js';
import type { Roles } from '../../project/config.js';
import { inside } from '../../project/containment.js';
import { namesIn } from '../../project/files.js';
import { slugOf } from '../../workflow/path-template.js';
import { TASK_ID } from '../task-id.js';

const LIVE = new RegExp(`^${TASK_ID.source}$`);
const ARCHIVED = new RegExp(`^\\d{4}-\\d\\d-\\d\\d-(${TASK_ID.source})(?:-|$)`);

export const RECORD_FILE = 'task.yaml';
export const LOG_FILE = 'events.jsonl';

export interface Place {
  id: string;
  folder: string;
}

/** Which folder holds which task. */
export class Layout {
  /** Where archived tasks were last seen, so that a call that loads many does not list the archive for each. */
  private readonly seen = new Map<string, string>();

  constructor(private readonly roles: Roles) {}

  /** The folders of all tasks whose id starts with `prefix`, the live ones first. */
  places(prefix = ''): Place[] {
    const { tasks } = this.roles;
    const live = namesIn(tasks).filter((name) => name.startsWith(prefix) && LIVE.test(name));
    return [...live.map((id) => ({ id, folder: tasks + sep + id })), ...this.archived(prefix)];
  }

  /** The folders that do hold a task. */
  held(): Place[] {
    return this.places().filter(({ folder }) => holdsTask(folder));
  }

  static archivedId(name: string): string | undefined {
    return ARCHIVED.exec(name)?.[1];
  }

  private archived(prefix: string): Place[] {
    const { archive } = this.roles;
    return namesIn(archive).flatMap((name) => {
      const id = name.startsWith(prefix, 'YYYY-MM-DD-'.length) && Layout.archivedId(name);
      if (!id) return [];
      const folder = archive + sep + name;
      this.seen.set(id, folder);
      return [{ id, folder }];
    });
  }

  /** A task's folder. A live task is found without listing anything. */
  locate(id: string): string | undefined {
    if (!LIVE.test(id)) return undefined;
    if (holdsTask(join(this.roles.tasks, id))) return this.liveFolder(id);
    const seen = this.seen.get(id);
    if (seen && holdsTask(seen)) return inside(this.roles.archive, seen);
    const place = this.archived(id).find((candidate) => candidate.id === id && holdsTask(candidate.folder));
    return place && inside(this.roles.archive, place.folder);
  }

  liveFolder(id: string): string {
    return inside(this.roles.tasks, id);
  }

  /** Where a task belongs, given where it is. */
  destination({ id, title, snapshot }: TaskRecord, present: string): string {
    const at = snapshot.context.archived_at;
    if (!at) return this.liveFolder(id);
    return present === this.liveFolder(id)
      ? inside(this.roles.archive, `${at.slice(0, 10)}-${id}-${slugOf(title)}`)
      : present;
  }
}

/** Git leaves a folder behind when only ignored or untracked files remain in it. */
export function holdsTask(folder: string): boolean {
  return existsSync(join(folder, RECORD_FILE)) || existsSync(join(folder, LOG_FILE));
}

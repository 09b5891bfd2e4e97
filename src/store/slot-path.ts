import type { Roles } from '../project/config.js';
import { inside } from '../project/containment.js';
import { expandPath, TASK_FOLDER } from '../workflow/path-template.js';
import type { ArtifactSlot } from '../workflow/workflow.js';
import type { StoredTask } from './store.js';

/** Where one of a task's artifacts lies. */
export function slotPath(roles: Roles, { record, folder }: StoredTask, { role, path }: ArtifactSlot): string {
  return role === 'tasks' && path.startsWith(TASK_FOLDER)
    ? inside(folder, expandPath(path.slice(TASK_FOLDER.length), record))
    : inside(roles[role], expandPath(path, record));
}

import { realpathSync } from 'node:fs';
import { OwlError } from '../../errors.js';
import { inside } from '../../project/containment.js';
import { ifPresent, readText, replaceFile } from '../../project/files.js';
import { ensurePrivateFolder, worktreeAround } from '../../project/project.js';
import type { Transaction } from '../../store/store.js';
import { idPrefix, TASK_ID } from '../../store/task-id.js';
import { escapes } from '../../workflow/path-template.js';
import type { Session } from '../session.js';

const pointerPath = ({ project }: Session) => inside(project.roles.local_state, 'current.yaml');

export function setCurrent(session: Session, id: string, transaction?: Transaction): void {
  ensurePrivateFolder(session.project.roles.local_state);
  if (transaction) transaction.write(pointerPath(session), `task_id: ${id}\n`);
  else replaceFile(pointerPath(session), `task_id: ${id}\n`);
}

export function currentId(session: Session): string | undefined {
  return TASK_ID.exec(readText(pointerPath(session)) ?? '')?.[0];
}

/** The task that this process is tied to: by OWL_TASK, by its token, or by the slice's worktree that it runs in. */
export function boundId(session: Session): string | undefined {
  const folder = session.options.root ?? session.cwd;
  const slice = worktreeAround(ifPresent(() => realpathSync.native(folder)) ?? folder)?.name;
  return session.env.OWL_TASK || (TASK_ID.exec(session.token ?? '') ?? TASK_ID.exec(slice ?? ''))?.[0];
}

export async function resolveId(session: Session, given: string | undefined): Promise<string> {
  const typed = given ?? boundId(session) ?? currentId(session);
  if (typed === undefined) throw new OwlError('no_current_task', 'No task was named, and none is current.');
  if (escapes(typed))
    throw new OwlError('path_outside_root', `"${typed}" is a path, not a task's id.`, { fix: 'owl task list' });
  const prefix = idPrefix(typed);
  const [id, ...others] = prefix === 'TASK-' ? [] : await session.store.find(prefix);
  if (!id) throw new OwlError('task_not_found', `There is no task "${typed}".`, { details: { task_id: typed } });
  if (others.length === 0) return id;
  const matches = [id, ...others].slice(0, 10);
  throw new OwlError('task_ambiguous', `"${typed}" could be ${matches.join(', ')}${others.length > 9 ? ', …' : ''}.`, {
    details: { matches },
  });
}

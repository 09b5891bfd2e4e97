import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import { namesIn, readText } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { Layout } from '../../store/filesystem/layout.js';

/** Tasks do not move with their role, so a change of role would hide them. */
export function refuseHidingTasks(before: Project, after: Project, key: string): void {
  const found = new Set(new Layout(after.roles).places().map(({ id }) => id));
  const hidden = new Layout(before.roles).places().find(({ id }) => !found.has(id));
  if (hidden)
    throw new OwlError('config_invalid', `${hidden.folder} holds a task that this change would hide.`, {
      fix: `Move the folder to its new place, then set ${key}.`,
    });
}

/** Owl overwrites its index and hides its local folder from git, so neither may be put where the user's files are. */
export function refuseTakingOver({ roles: { index, local_state } }: Project, before?: Project): void {
  const refuse = (role: string, message: string) =>
    new OwlError('config_invalid', message, {
      fix: `Move it away, or give settings.storage.roles.${role} another path in .owl/config.yaml.`,
    });
  if (index !== before?.roles.index && !/^(\s*$|\{"schema_version":\d+,"tasks":)/.test(readText(index) ?? ''))
    throw refuse('index', `${index} exists, and Owl would overwrite it with its index of tasks.`);
  const isMoved = local_state !== before?.roles.local_state;
  if (isMoved && namesIn(local_state).length > 0 && readText(join(local_state, '.gitignore')) !== '*\n')
    throw refuse('local_state', `${local_state} holds files, and Owl would hide them from git.`);
}

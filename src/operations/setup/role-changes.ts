import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import { configPath, newProjectKey } from '../../project/config.js';
import { portable } from '../../project/containment.js';
import { withValue } from '../../project/documents.js';
import { namesIn, readText } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import { copiedTasks } from '../../store/copied.js';
import { Layout } from '../../store/filesystem/layout.js';
import { storeOf } from '../../store/open.js';
import { askGit } from '../../system/git.js';
import { parseYaml } from '../../workflow/yaml.js';
import type { Session } from '../session.js';
import { valueAt } from './config-keys.js';

/** A config's text with a key of its own, where it is about to need one. */
export function withKey({ root, config }: Project, text: string): string {
  const lacksKey = config.settings.storage.backend === 'postgres' && config.project.key === undefined;
  return lacksKey ? withValue(text, configPath(root), ['project', 'key'], newProjectKey()) : text;
}

/** Whether the last commit names this store too, so that other clones may be using it. */
async function isShared({ root, config }: Project): Promise<boolean> {
  const committed =
    findRepository(root) && (await askGit(root, ['show', `HEAD:./${portable(root, configPath(root))}`]));
  return (
    valueAt(parseYaml(committed ?? '').value, ['settings', 'storage', 'backend']) === config.settings.storage.backend
  );
}

/** The checkout's lock is held, which the store of files would wait for. */
async function holdsTasks(session: Session): Promise<boolean> {
  if (storeOf(session.project) === 'filesystem') return new Layout(session.project.roles).places().length > 0;
  // A switch that was made by mistake is taken back without a database, unless one may have been used.
  if (!session.env.OWL_DATABASE_URL && copiedTasks(session.project).length === 0 && !(await isShared(session.project)))
    return false;
  return (await session.store.find('TASK-')).length > 0;
}

/** Tasks do not move with their store or role, so a change of either would hide them. */
export async function refuseHidingTasks(session: Session, after: Project, key: string): Promise<void> {
  const before = session.project;
  const { backend } = after.config.settings.storage;
  if (storeOf(before) !== storeOf(after) && (await holdsTasks(session)))
    throw new OwlError('config_invalid', `Setting ${key} would hide the project's tasks.`, {
      fix: backend === before.config.settings.storage.backend ? 'Leave it as it is.' : `owl store move --to ${backend}`,
    });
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
  if (local_state === before?.roles.local_state) return;
  const holdsFiles = namesIn(local_state).some((name) => name !== '.gitignore');
  const rules = readText(join(local_state, '.gitignore'));
  if (rules ? rules !== '*\n' : holdsFiles)
    throw refuse('local_state', `${local_state} holds files, and Owl would hide them from git.`);
}

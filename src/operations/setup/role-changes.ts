import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import { configPath, newProjectKey } from '../../project/config.js';
import { withValue } from '../../project/documents.js';
import { namesIn, readText } from '../../project/files.js';
import { COPIES, type Project } from '../../project/project.js';
import { Layout } from '../../store/filesystem/layout.js';
import { TASK_ID } from '../../store/task-id.js';
import type { Session } from '../session.js';

/** A config's text with a key of its own, where it is about to need one. */
export function withKey({ root, config }: Project, text: string): string {
  const lacksKey = config.settings.storage.backend === 'postgres' && config.project.key === undefined;
  return lacksKey ? withValue(text, configPath(root), ['project', 'key'], newProjectKey()) : text;
}

const storeOf = ({ config: { project, settings } }: Project) =>
  settings.storage.backend === 'postgres' ? `postgres ${project.key ?? project.id ?? ''}` : 'filesystem';

/** The checkout's lock is held, which the store of files would wait for. */
async function holdsTasks(session: Session): Promise<boolean> {
  if (storeOf(session.project) === 'filesystem') return new Layout(session.project.roles).places().length > 0;
  // A switch that was made by mistake is taken back without a database, unless copies show that one was used.
  const hasCopies = namesIn(join(session.project.root, COPIES)).some((name) => TASK_ID.test(name));
  if (!session.env.OWL_DATABASE_URL && !hasCopies) return false;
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
  const isMoved = local_state !== before?.roles.local_state;
  if (isMoved && namesIn(local_state).length > 0 && readText(join(local_state, '.gitignore')) !== '*\n')
    throw refuse('local_state', `${local_state} holds files, and Owl would hide them from git.`);
}

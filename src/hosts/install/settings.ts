import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { shippedPath } from '../../installation.js';
import { invalid } from '../../operations/operation.js';
import { valueAt } from '../../operations/setup/config-keys.js';
import { refuseTakingOver } from '../../operations/setup/role-changes.js';
import { configPath, CONTROL, newProjectKey } from '../../project/config.js';
import { withValue } from '../../project/documents.js';
import { readAuthored, readText } from '../../project/files.js';
import { openProject, type Project } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import { Layout } from '../../store/filesystem/layout.js';
import { hostsNamed } from '../hosts.js';
import { type Profile, skillsNamed } from '../profiles.js';
import type { Scope } from '../render.js';
import { trackedAmong } from './privacy.js';

export interface Wishes {
  /** Gets the hosts that the config remembers. */
  choose: (present: string[] | undefined) => string[];
  scope?: Scope;
  profile?: Profile;
  skill?: string[];
  private?: boolean;
}

export const hasTasks = ({ roles }: Project) => new Layout(roles).places().length > 0;

async function refuseGoingPrivate(project: Project): Promise<void> {
  const { root } = project;
  if (!findRepository(root))
    throw invalid('Private mode hides Owl from git, and this folder is not in git.', 'git init');
  if ((await trackedAmong(root, [CONTROL])).length > 0)
    throw invalid(`Git tracks ${CONTROL}/ already, so Owl cannot be private here.`, 'Leave out --private.');
  if (hasTasks(project))
    throw invalid(
      `Private mode keeps tasks in ${CONTROL}/tasks, and there are some in ${project.roles.tasks}.`,
      `Move them away, run the command again, then put them in ${CONTROL}/tasks.`,
    );
}

/** The project as its config will make it, and that config's text where it is to be written. */
export async function configure(root: string, wishes: Wishes, test: string[] | undefined) {
  const existing = readAuthored(configPath(root));
  const start = existing ?? readText(shippedPath('seeds/config.yaml')) ?? '';
  const before = openProject(root, start);
  const { settings } = before.config;
  const hosts = hostsNamed(wishes.choose(settings.agent_targets));
  const goesPrivate = wishes.private && !settings.private;
  if (goesPrivate) await refuseGoingPrivate(before);

  const values = {
    ...(existing === undefined && {
      project: { id: basename(root), title: basename(root), key: newProjectKey() },
      'settings.checks.test': test,
    }),
    'settings.agent_targets': hosts.map(({ name }) => name),
    'settings.agent_scope': wishes.scope,
    'settings.agent_profile': wishes.profile,
    'settings.agent_skills': wishes.skill && skillsNamed([...(settings.agent_skills ?? []), ...wishes.skill]),
    ...(goesPrivate && {
      'settings.private': true,
      'settings.storage.roles': { tasks: `${CONTROL}/tasks`, docs: `${CONTROL}/docs` },
    }),
  };
  const text = Object.entries<unknown>(values)
    .map(([key, value]) => [key.split('.'), value] as const)
    .filter(([path, value]) => value !== undefined && !isDeepStrictEqual(valueAt(before.config, path), value))
    .reduce((config, [path, value]) => withValue(config, configPath(root), path, value), start);
  const project = openProject(root, text);
  if (existing === undefined) refuseTakingOver(project);
  return {
    project,
    hosts,
    before: existing === undefined ? undefined : before,
    text: text === existing ? undefined : text,
  };
}

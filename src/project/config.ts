import { randomBytes } from 'node:crypto';
import { join, posix } from 'node:path';
import { OwlError } from '../errors.js';
import { validate } from '../generated/config-validator.js';
import type { ConfigFile } from '../generated/config.js';
import { tidyPath } from '../workflow/path-template.js';
import { inside, isWithin } from './containment.js';
import { parseSettings } from './settings.js';

export const CONTROL = '.owl';

export type Roles = Record<'control' | 'local_state' | 'tasks' | 'index' | 'archive' | 'docs', string>;

export type Config = ReturnType<typeof withDefaults>;

function withDefaults(file: ConfigFile) {
  const {
    language = {},
    storage = {},
    workflows,
    checks = {},
    concurrency,
    agents = {},
    run = {},
    ...rest
  } = file.settings ?? {};
  const { communication = 'en' } = language;
  const tasks = storage.roles?.tasks ?? 'tasks';
  const roles: Roles = {
    control: CONTROL,
    local_state: `${CONTROL}/local`,
    tasks,
    index: posix.join(tasks, 'index.yaml'),
    archive: posix.join(tasks, 'archive'),
    docs: 'docs',
    ...storage.roles,
  };
  return {
    schema_version: 1,
    project: file.project ?? {},
    workflow: { default: file.workflow?.default ?? 'feature' },
    settings: {
      language: { communication, artifacts: communication, docs: communication, ...language },
      storage: { backend: storage.backend ?? 'filesystem', roles },
      workflows: { enabled: workflows?.enabled ?? [] },
      checks: Object.fromEntries(Object.entries(checks).map(([name, argv]) => [name, argv.map(String)])),
      concurrency: { claim_ttl_seconds: concurrency?.claim_ttl_seconds ?? 600 },
      agents: Object.fromEntries(
        Object.entries(agents).map(([name, { command, args, models }]) => [
          name,
          { command: command?.map(String), args: args?.map(String), models },
        ]),
      ),
      run,
      ...rest,
    },
    context_overlays: file.context_overlays ?? {},
  };
}

/** Folders' names repeat, so they cannot keep projects apart in a database. The letter keeps YAML from reading a number. */
export const newProjectKey = () => `p${randomBytes(10).toString('hex')}`;

export const projectKey = ({ project }: Config) => project.key ?? project.id ?? '';

export function configPath(root: string): string {
  return inside(root, join(CONTROL, 'config.yaml'));
}

export function parseConfig(text: string, root: string): Config {
  return withDefaults(parseSettings(text, configPath(root), validate));
}

/** The storage roles as absolute paths, each inside the project and apart from the others. */
export function resolveRoles(root: string, config: Config): Roles {
  const entries = Object.entries(config.settings.storage.roles).map(
    ([role, path]) => [role, inside(root, tidyPath(path))] as const,
  );
  const roles = Object.fromEntries(entries) as Roles;
  const refuse = (role: string, reason: string) =>
    new OwlError('config_invalid', `${configPath(root)}: settings.storage.roles.${role} ${reason}.`, {
      fix: `owl config set settings.storage.roles.${role} <path>`,
    });
  for (const [role, path] of entries) {
    if (path === root || isWithin(join(root, '.git'), path)) throw refuse(role, 'needs a folder of its own');
    // Everything under the local role is hidden from git, and the index is overwritten.
    const other = entries.find(
      ([name, place]) =>
        name !== role && (role === 'local_state' && name !== 'index' ? isWithin(path, place) : place === path),
    );
    if (other) throw refuse(role, `overlaps the ${other[0]} role`);
    // Private mode hides just that folder. Documents may be published into git by choice.
    if (config.settings.private && role !== 'docs' && !isWithin(join(root, CONTROL), path))
      throw refuse(role, `must lie in ${CONTROL}/ while settings.private is on`);
  }
  return roles;
}

import { OwlError } from '../errors.js';
import { projectKey } from '../project/config.js';
import type { Project } from '../project/project.js';
import { FilesystemStore } from './filesystem/filesystem-store.js';
import { storeChanged } from './record.js';
import type { TaskStore } from './store.js';

let postgres: typeof import('./postgres/postgres-store.js') | undefined;

/** Must have run before a project on PostgreSQL is opened. */
export async function loadPostgres(): Promise<void> {
  postgres ??= await import('./postgres/postgres-store.js');
}

export function databaseUrl({ OWL_DATABASE_URL }: NodeJS.ProcessEnv): string {
  if (OWL_DATABASE_URL) return OWL_DATABASE_URL;
  throw new OwlError('store_refused', 'Tasks in PostgreSQL need OWL_DATABASE_URL, and it is not set.');
}

/** Two configs with the same answer lead to the same store. */
export const storeOf = ({ config }: Project) =>
  config.settings.storage.backend === 'postgres' ? `postgres ${projectKey(config)}` : 'filesystem';

export function openStore(project: Project, env: NodeJS.ProcessEnv): TaskStore {
  if (project.config.settings.storage.backend === 'filesystem') return new FilesystemStore(project);
  const url = databaseUrl(env);
  if (!postgres) throw storeChanged();
  return new postgres.PostgresStore(project, url);
}

// A task's files as rows. A name is a path inside the task's folder, or `/` and the key of an artifact that lies outside it.
import { createHash } from 'node:crypto';
import type { Database } from './database.js';

export interface StoredFile {
  task_id: string;
  name: string;
  /** Undefined removes the file. */
  body: Buffer | undefined;
}

export const isOutside = (name: string) => name.startsWith('/');

export const hashBytes = (body: Buffer) => createHash('sha256').update(body).digest('hex').slice(0, 32);

export async function putFiles(database: Database, files: StoredFile[]): Promise<void> {
  if (files.length === 0) return;
  await database.query(
    `WITH given AS (SELECT * FROM unnest($2::text[], $3::text[], $4::text[], $5::bytea[]) AS given (task_id, name, hash, body)),
    touched AS (UPDATE owl_tasks SET revision = DEFAULT WHERE project = $1 AND id = ANY ($2)),
    removed AS (DELETE FROM owl_files WHERE project = $1 AND (task_id, name) IN (SELECT task_id, name FROM given WHERE body IS NULL))
    INSERT INTO owl_files SELECT $1, * FROM given WHERE body IS NOT NULL
    ON CONFLICT (project, task_id, name) DO UPDATE SET hash = excluded.hash, body = excluded.body`,
    files.map(({ task_id }) => task_id),
    files.map(({ name }) => name),
    files.map(({ body }) => body && hashBytes(body)),
    files.map(({ body }) => body),
  );
}

/** All of a task's files. One that `known` has under its name and hash comes without a body. */
export function filesOf(database: Database, id: string, known: Record<string, string | undefined> = {}) {
  return database.query<{ name: string; hash: string; body: Buffer | null }>(
    `SELECT name, hash, CASE WHEN hash IS DISTINCT FROM $3::jsonb ->> name THEN body END AS body FROM owl_files WHERE project = $1 AND task_id = $2`,
    id,
    JSON.stringify(known),
  );
}

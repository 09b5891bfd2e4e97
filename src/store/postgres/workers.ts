import { WORKER_SILENCE_SECONDS } from '../record.js';
import type { Presence, Worker } from '../store.js';
import type { Database } from './database.js';

const IS_GONE = `seen_at < clock_timestamp() - interval '${WORKER_SILENCE_SECONDS} seconds'`;

export async function findWorkers(database: Database): Promise<Worker[]> {
  const rows = await database.query<{ body: string; silent_seconds: number }>(
    `SELECT body, extract(epoch FROM clock_timestamp() - seen_at)::float8 AS silent_seconds
    FROM owl_workers WHERE project = $1 AND NOT ${IS_GONE}`,
  );
  return rows.map(({ body, silent_seconds }) => ({ ...(JSON.parse(body) as Presence), silent_seconds }));
}

/** It also clears away the rows of workers that were killed. */
export async function announce(database: Database, checkout: string, presence: Presence | undefined): Promise<void> {
  const sweep = `WITH swept AS (DELETE FROM owl_workers WHERE project = $1 AND checkout IN (
    SELECT checkout FROM owl_workers WHERE project = $1 AND checkout <> $2 AND ${IS_GONE} FOR UPDATE SKIP LOCKED))`;
  await (presence
    ? database.query(
        `${sweep} INSERT INTO owl_workers VALUES ($1, $2, $3, clock_timestamp())
        ON CONFLICT (project, checkout) DO UPDATE SET body = excluded.body, seen_at = excluded.seen_at`,
        checkout,
        JSON.stringify(presence),
      )
    : database.query('DELETE FROM owl_workers WHERE project = $1 AND checkout = $2', checkout));
}

import type { Pin } from '../../generated/pin.js';
import { pinIn } from '../record.js';
import type { Database } from './database.js';

/** Undefined where it is missing or was edited. */
export async function findPin(database: Database, hash: string): Promise<Pin | undefined> {
  const query = 'SELECT body FROM owl_pins WHERE project = $1 AND hash = $2';
  return pinIn((await database.query<{ body: string }>(query, hash))[0]?.body, hash);
}

export async function putPin(database: Database, hash: string, pin: Pin): Promise<void> {
  const query =
    'INSERT INTO owl_pins VALUES ($1, $2, $3) ON CONFLICT (project, hash) DO UPDATE SET body = excluded.body';
  await database.query(query, hash, JSON.stringify(pin));
}

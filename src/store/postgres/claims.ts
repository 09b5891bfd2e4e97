// A claim lies in its task's row, so one lock covers both. Only the database's clock is asked.
import type { Claim, Lease } from '../store.js';
import type { Database } from './database.js';

interface Row {
  id: string;
  claim: string | null;
  until_ms: number;
  is_live: boolean;
}

const COLUMNS = `id, claim, (extract(epoch FROM claimed_until) * 1000)::float8 AS until_ms,
  claimed_until > clock_timestamp() AS is_live`;

export const storedLease = (lease: Lease | undefined) =>
  lease && JSON.stringify(lease, ['token_hash', 'by', 'ttl_seconds']);

function claimsIn(rows: Row[]): Claim[] {
  return rows.flatMap(({ id, claim, until_ms, is_live }) =>
    claim
      ? { task_id: id, ...(JSON.parse(claim) as Lease), expires_at: new Date(until_ms).toISOString(), is_live }
      : [],
  );
}

/** `rest` goes on from a condition on the project. */
export async function findClaims(database: Database, rest: string, ...values: unknown[]): Promise<Claim[]> {
  return claimsIn(await database.query<Row>(`SELECT ${COLUMNS} FROM owl_tasks WHERE project = $1 ${rest}`, ...values));
}

export function changeClaim(database: Database, id: string, decide: (present: Claim | undefined) => Lease | undefined) {
  return database.transaction(async () => {
    const [present] = await findClaims(database, 'AND id = $2 FOR NO KEY UPDATE', id);
    const lease = decide(present);
    if (lease === present) return present;
    const rows = await database.query<Row>(
      `UPDATE owl_tasks SET claim = $3, claimed_until = clock_timestamp() + make_interval(secs => $4)
      WHERE project = $1 AND id = $2 RETURNING ${COLUMNS}`,
      id,
      storedLease(lease),
      lease?.ttl_seconds,
    );
    return claimsIn(rows)[0];
  });
}

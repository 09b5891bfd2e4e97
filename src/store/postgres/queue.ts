// Reads the lanes of the queue, which queue-schema.ts describes.
import type { TaskRow } from '../record.js';
import type { TaskStore } from '../store.js';
import type { Database } from './database.js';
import { storedLabels } from './task-columns.js';
import { rowsIn } from './task-table.js';

const LONGEST_PAGE = 512;

/** Of several labels' lanes, the shortest is walked. Counting stops where a lane is long anyway. */
const RAREST_LANE = `(SELECT owl_lane(label) FROM unnest($5::text[]) AS label ORDER BY (SELECT count(*) FROM (
  SELECT FROM owl_queue WHERE lane = owl_lane(label) AND project = $1 ORDER BY rank, created_at, id LIMIT (SELECT 2000)) head) LIMIT 1)`;

/**
 * The inner limit, which the planner cannot see, keeps it on the index where a wrong guess would have it sort the lane.
 * The outer one shows how little is read, so that the server does not stop to compile the query.
 */
const headOf = (lane: string, task: string, limit: string) => `SELECT summary FROM (
  SELECT summary FROM owl_queue q, LATERAL (SELECT summary FROM owl_tasks WHERE id = q.id AND project = $1 ${task}) t
  WHERE project = $1 AND ${lane} ORDER BY rank, created_at, id LIMIT (SELECT ${limit}::bigint)) walked LIMIT ${limit}`;

/**
 * Walks a lane from its head. In a transaction it takes one row at a time and keeps it locked, and passes over the rows
 * that others have locked, so that claimants neither wait for each other nor get the same task.
 */
export async function* candidatesIn(database: Database, labels: string[]): AsyncIterable<TaskRow> {
  const locks = database.connection.inTransaction;
  const lane = labels.length > 1 ? RAREST_LANE : labels.length > 0 ? 'owl_lane(($5::text[])[1])' : `'work'`;
  const query = headOf(
    `lane = ${lane} AND (rank, created_at, id) > ($2, $3, $4)`,
    `AND (claimed_until > clock_timestamp()) IS NOT true AND labels @> $5 ${locks ? 'FOR NO KEY UPDATE SKIP LOCKED' : 'OFFSET 0'}`,
    '$6',
  );
  let after: unknown[] = [Number.MIN_SAFE_INTEGER, '', ''];
  for (let size = 1; ; size = locks ? 1 : Math.min(size * 8, LONGEST_PAGE)) {
    const page = rowsIn(await database.query(query, ...after, storedLabels(labels), size));
    for (const row of page) {
      after = [-row.priority, row.created_at, row.id];
      yield row;
    }
    if (page.length < size) return;
  }
}

export async function censusIn(database: Database): ReturnType<TaskStore['census']> {
  const [counts = { anyOpen: false, waiting: 0 }] = await database.query<{ anyOpen: boolean; waiting: number }>(
    `SELECT (SELECT true FROM owl_tasks WHERE project = $1 AND status = 'open' ORDER BY created_at LIMIT 1) IS NOT NULL AS "anyOpen",
      coalesce((SELECT tasks FROM owl_waiting WHERE project = $1), 0) AS waiting`,
  );
  return counts;
}

export async function inboxIn(database: Database, limit: number | undefined) {
  const [found] = await database.query<{ page: { summary: string }[] | null; decisions: number | null }>(
    `SELECT (SELECT json_agg(head) FROM (${headOf(`lane = 'person'`, 'OFFSET 0', '$2')}) head) AS page,
      (SELECT decisions FROM owl_waiting WHERE project = $1) AS decisions`,
    limit,
  );
  return { rows: rowsIn(found?.page ?? []), decisions: found?.decisions ?? 0 };
}

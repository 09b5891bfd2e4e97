import type { TaskRow } from '../record.js';
import type { Database } from './database.js';
import { storedLabels } from './task-table.js';

const LONGEST_PAGE = 512;

const IS_RELEASED = `(SELECT NOT bool_or(unfinished) FROM owl_tasks WHERE project = $1 AND parent_id = t.id)`;

/** A dependency that is not there counts as unfinished. */
const IS_BLOCKED = `EXISTS (
  WITH RECURSIVE lineage AS (
    SELECT t.parent_id, t.blocked_by
    UNION SELECT p.parent_id, p.blocked_by FROM lineage JOIN owl_tasks p ON p.project = $1 AND p.id = lineage.parent_id)
  SELECT FROM lineage, unnest(lineage.blocked_by) AS awaited
  WHERE coalesce((SELECT unfinished FROM owl_tasks WHERE project = $1 AND id = awaited), true))`;

/**
 * Walks the queue's index from its head. In a transaction it takes one row at a time and keeps it locked, and passes
 * over the rows that others have locked, so that claimants neither wait for each other nor get the same task.
 */
export async function* candidatesIn(database: Database, labels: string[]): AsyncIterable<TaskRow> {
  const locks = database.connection.inTransaction;
  let after: unknown[] = [Number.MIN_SAFE_INTEGER, '', ''];
  for (let size = 1; ; size = locks ? 1 : Math.min(size * 8, LONGEST_PAGE)) {
    // The one CASE keeps the planner from guessing that few rows match, and from sorting them all.
    const page = await database.query<{ summary: string }>(
      `SELECT summary FROM owl_tasks t
      WHERE project = $1 AND (has_work OR follows_children) AND (rank, created_at, id) > ($2, $3, $4)
        AND CASE
          WHEN claimed_until > clock_timestamp() OR NOT labels @> $5 THEN false
          WHEN NOT has_work AND ${IS_RELEASED} IS NOT true THEN false
          WHEN parent_id IS NULL AND blocked_by = '{}' THEN true
          ELSE NOT ${IS_BLOCKED} END
      ORDER BY rank, created_at, id LIMIT ${size} ${locks ? 'FOR NO KEY UPDATE OF t SKIP LOCKED' : ''}`,
      ...after,
      storedLabels(labels),
    );
    for (const { summary } of page) {
      const row = JSON.parse(summary) as TaskRow;
      after = [-row.priority, row.created_at, row.id];
      yield row;
    }
    if (page.length < size) return;
  }
}

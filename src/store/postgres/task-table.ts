// Tasks and their events as rows.
import { OwlError } from '../../errors.js';
import type { TaskRecord } from '../../generated/task.js';
import { parseJson } from '../../json.js';
import { leadsTo, type LoggedEvent, recordIn, type TaskRow } from '../record.js';
import type { Database } from './database.js';
import { columnsOfAll } from './task-columns.js';

/** States the condition of the index that holds all of a project's tasks. */
export const EVERY_TASK = 'FROM owl_tasks WHERE project = $1 AND revision > 0';

/** What another table holds of the task `t`. */
export const OWN = 'WHERE project = t.project AND task_id = t.id';

/** The lines of the log of the task `t`. */
export const LINES = `coalesce((SELECT json_agg(body ORDER BY seq) FROM owl_events ${OWN}), '[]') AS lines`;

export const rowsIn = (found: { summary: string }[]) => found.map(({ summary }) => JSON.parse(summary) as TaskRow);

/** The columns that decide on the place in the queue of a task's dependents and descendants, and on its own and its parent's. */
const SPREADING = ['unfinished', 'blocked_by', 'admits', 'parent_id'];
const PLACING = [
  ...SPREADING,
  'rank',
  'created_at',
  'labels',
  'has_work',
  'follows_children',
  'tells',
  'heard',
  'decisions',
];

const differ = (names: string[]) =>
  `(${names.map((name) => `given.${name}`).join()}) IS DISTINCT FROM (${names.map((name) => `was.${name}`).join()})`;

/** From so many records on, they are queued at once, or the commit of a whole project could take longer than an answer may. */
const BULK = 100;

/** The pins of these tasks must be stored first. */
export async function putRecords(database: Database, records: TaskRecord[]): Promise<void> {
  const rows = await columnsOfAll(database, records);
  const names = Object.keys(rows[0] ?? {}).filter((name) => name !== 'id');
  if (names.length === 0) return;
  await database.query(
    `WITH given AS (SELECT * FROM json_populate_recordset(NULL::owl_tasks, $2)),
    noted AS (
      INSERT INTO owl_changes (project, ids, spreading)
      SELECT $1, array_agg(given.id) || array_agg(given.parent_id), array_agg(given.id) FILTER (WHERE ${differ(SPREADING)})
      FROM given LEFT JOIN LATERAL (SELECT * FROM owl_tasks WHERE id = given.id AND project = $1 OFFSET 0) was ON true
      WHERE ${differ(PLACING)} HAVING count(*) > 0)
    INSERT INTO owl_tasks (project, id, ${names.join()}) SELECT $1, id, ${names.join()} FROM given
    ON CONFLICT (project, id) DO UPDATE SET ${[...names, 'revision'].map((name) => `${name} = excluded.${name}`).join()}`,
    JSON.stringify(rows),
  );
  if (rows.length >= BULK && database.connection.inTransaction)
    await database.connection.query('SET CONSTRAINTS owl_requeue IMMEDIATE; SET CONSTRAINTS owl_requeue DEFERRED');
}

/** `events` end with the record's last. A place in a log is taken once, so of two changes to one state, one fails. */
export async function addEvents(database: Database, changes: { record: TaskRecord; events: LoggedEvent[] }[]) {
  const rows = changes.flatMap(({ record: { id, last_event }, events }) =>
    events.map((event, at) => ({
      task_id: id,
      seq: last_event.seq - events.length + at + 1,
      body: JSON.stringify(event),
    })),
  );
  if (rows.length === 0) return;
  await database.query(
    'INSERT INTO owl_events SELECT $1, task_id, seq, body FROM json_populate_recordset(NULL::owl_events, $2)',
    JSON.stringify(rows),
  );
}

export interface Found {
  id: string;
  parent_id: string | null;
  record: string;
  event_count: number;
  last_event: string | null;
  /** Each stored file's hash, by its name. */
  files: Record<string, string> | null;
  checkout: string | null;
  host: string | null;
  has_code: boolean;
  excused: boolean;
}

/** `rest` goes on from a condition on the project. One statement sees a record, its log and its files at one moment. */
export function findTasks(database: Database, rest: string, ...values: unknown[]): Promise<Found[]> {
  return database.query<Found>(
    `SELECT id, parent_id, record, checkout, host, code IS NOT NULL AS has_code, excused,
      (SELECT count(*)::integer FROM owl_events ${OWN}) AS event_count,
      (SELECT body FROM owl_events ${OWN} ORDER BY seq DESC LIMIT 1) AS last_event,
      (SELECT json_object_agg(name, hash) FROM owl_files ${OWN}) AS files
    FROM owl_tasks t WHERE project = $1 ${rest}`,
    ...values,
  );
}

const damaged = (id: string, reason: string) =>
  new OwlError('task_damaged', `${id} is damaged in the database: ${reason}`, { details: { task_id: id } });

export const storedRecord = (id: string, text: string) => recordIn(`${id} in the database`, parseJson(text));

/** The record, if it is the one to which its log leads. */
export function checkedRecord({
  id,
  record: text,
  event_count,
  last_event,
}: Pick<Found, 'id' | 'record' | 'event_count' | 'last_event'>): TaskRecord {
  const record = storedRecord(id, text);
  if (record?.id === id && leadsTo(record, event_count, last_event ?? '')) return record;
  throw damaged(id, 'its record does not agree with its events.');
}

export function eventsIn(id: string, lines: string[]): LoggedEvent[] {
  return lines.map((line, at) => {
    const event = parseJson(line) as LoggedEvent | undefined;
    if (!event?.type) throw damaged(id, `its event ${at + 1} is unreadable.`);
    return event;
  });
}

/** These tasks, and all to which their dependencies, parents and children lead. */
export async function linkedRows(database: Database, ids: string[]): Promise<TaskRow[]> {
  const own = 'FROM owl_tasks WHERE id = linked.id AND project = $1';
  const query = `WITH RECURSIVE linked (id) AS (
      SELECT unnest($2::text[]) COLLATE "C"
      UNION SELECT further.id FROM linked, LATERAL (
        SELECT unnest(blocked_by || parent_id) ${own}
        UNION ALL SELECT id FROM owl_tasks WHERE parent_id = linked.id AND project = $1 OFFSET 0) further (id))
    SELECT summary FROM linked, LATERAL (SELECT summary ${own} OFFSET 0) t`;
  return rowsIn(await database.query(query, ids));
}

/** Holds a task's family until the transaction ends, by a lock that is named for the top of the family. */
export async function lockFamily(database: Database, id: string): Promise<void> {
  await database.query(
    `WITH RECURSIVE lineage AS (
      SELECT id, parent_id FROM owl_tasks WHERE project = $1 AND id = $2
      UNION SELECT above.* FROM lineage,
        LATERAL (SELECT id, parent_id FROM owl_tasks WHERE project = $1 AND id = lineage.parent_id OFFSET 0) above)
    SELECT pg_advisory_xact_lock(hashtextextended(
      'owl family ' || coalesce((SELECT id FROM lineage WHERE parent_id IS NULL), $2) || ' in ' || $1, 0))`,
    id,
  );
}

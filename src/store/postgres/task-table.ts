// Tasks and their events as rows.
import { OwlError } from '../../errors.js';
import type { TaskRecord } from '../../generated/task.js';
import { parseJson } from '../../json.js';
import { leadsTo, type LoggedEvent, recordIn, rowOf } from '../record.js';
import { followsChildren, hasOwnWork, isUnfinished, needsPerson } from '../rows.js';
import type { Database } from './database.js';

/** A label may hold any character, and a column no NUL. */
export const storedLabels = (labels: string[]) => labels.map((label) => JSON.stringify(label));

function columnsOf(record: TaskRecord) {
  const row = rowOf(record);
  return {
    id: record.id,
    record: JSON.stringify(record),
    summary: JSON.stringify(row),
    parent_id: row.parent_id,
    rank: -row.priority,
    created_at: row.created_at,
    labels: storedLabels(row.labels),
    blocked_by: row.blocked_by,
    is_open: row.status === 'open',
    unfinished: isUnfinished(row),
    has_work: hasOwnWork(row),
    follows_children: followsChildren(row),
    needs_person: needsPerson(row),
    coding: row.coding === true,
    changed_at: record.last_event.at,
  };
}

export async function putRecords(database: Database, records: TaskRecord[]): Promise<void> {
  const rows = records.map(columnsOf);
  const names = Object.keys(rows[0] ?? {});
  if (names.length === 0) return;
  await database.query(
    `INSERT INTO owl_tasks (project, ${names.join()})
    SELECT $1, ${names.join()} FROM json_populate_recordset(NULL::owl_tasks, $2)
    ON CONFLICT (project, id) DO UPDATE SET ${[...names, 'revision'].map((name) => `${name} = excluded.${name}`).join()}`,
    JSON.stringify(rows),
  );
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
  const own = 'WHERE project = t.project AND task_id = t.id';
  return database.query<Found>(
    `SELECT id, parent_id, record, checkout, host, code IS NOT NULL AS has_code, excused,
      (SELECT count(*)::integer FROM owl_events ${own}) AS event_count,
      (SELECT body FROM owl_events ${own} ORDER BY seq DESC LIMIT 1) AS last_event,
      (SELECT json_object_agg(name, hash) FROM owl_files ${own}) AS files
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

/** Holds a task's family until the transaction ends, by a lock that is named for the top of the family. */
export async function lockFamily(database: Database, id: string): Promise<void> {
  const [top] = await database.query<{ id: string }>(
    `WITH RECURSIVE lineage AS (
      SELECT id, parent_id FROM owl_tasks WHERE project = $1 AND id = $2
      UNION SELECT t.id, t.parent_id FROM lineage JOIN owl_tasks t ON t.project = $1 AND t.id = lineage.parent_id)
    SELECT id FROM lineage WHERE parent_id IS NULL`,
    id,
  );
  await database.lock(`family ${top?.id ?? id}`);
}

import { OwlError } from '../../errors.js';
import type { Connection } from './connection.js';
import { QUEUE_SCHEMA } from './queue-schema.js';

/**
 * Each entry leads to the next version, and never changes once it is released. JSON is kept as text, since hashes cover
 * the order of its keys and jsonb takes no NUL. A task's columns from `summary` to `changed_at` follow from its record.
 *
 * The planner takes a project that is newer than its statistics for one row, and then finds all indexes that start
 * with the project equally good. So each such index of the tasks has a condition that only its own queries state.
 */
const MIGRATIONS = [
  `CREATE TABLE owl_moved_projects (project text COLLATE "C" PRIMARY KEY, moved_at timestamptz NOT NULL DEFAULT now(), checkout text);
  CREATE TABLE owl_pins (project text COLLATE "C", hash text COLLATE "C", body text NOT NULL, PRIMARY KEY (project, hash));
  CREATE SEQUENCE owl_revisions;
  CREATE TABLE owl_tasks (
    project text COLLATE "C", id text COLLATE "C", record text NOT NULL,
    summary text NOT NULL, parent_id text COLLATE "C", rank bigint NOT NULL, created_at text COLLATE "C" NOT NULL,
    labels text[] NOT NULL, blocked_by text[] COLLATE "C" NOT NULL, is_open boolean NOT NULL, unfinished boolean NOT NULL,
    has_work boolean NOT NULL, follows_children boolean NOT NULL, admits boolean NOT NULL, tells text NOT NULL,
    heard text NOT NULL, decisions integer NOT NULL, coding boolean NOT NULL,
    workflow text NOT NULL, status text NOT NULL, closed boolean NOT NULL, archived_at text COLLATE "C",
    changed_at text COLLATE "C" NOT NULL,
    revision bigint NOT NULL DEFAULT nextval('owl_revisions'),
    claim text, claimed_until timestamptz, form text,
    checkout text COLLATE "C", host text, code text, excused boolean NOT NULL DEFAULT false,
    PRIMARY KEY (id, project));
  CREATE INDEX owl_tasks_children ON owl_tasks (parent_id, project, unfinished) WHERE parent_id IS NOT NULL;
  CREATE INDEX owl_tasks_dependents ON owl_tasks USING gin (blocked_by) WITH (fastupdate = off) WHERE blocked_by <> '{}';
  CREATE INDEX owl_tasks_listed ON owl_tasks (project, rank, created_at, id) INCLUDE (parent_id) WHERE NOT closed;
  CREATE INDEX owl_tasks_archive ON owl_tasks (project, archived_at, id) WHERE archived_at IS NOT NULL;
  CREATE INDEX owl_tasks_open ON owl_tasks (project, created_at) WHERE status = 'open';
  CREATE INDEX owl_tasks_claimed ON owl_tasks (project) WHERE claim IS NOT NULL;
  CREATE INDEX owl_tasks_coding ON owl_tasks (checkout, is_open, changed_at) WHERE coding;
  CREATE INDEX owl_tasks_revisions ON owl_tasks (project, revision) WHERE revision > 0;
  ${QUEUE_SCHEMA}
  CREATE TABLE owl_events (
    project text COLLATE "C", task_id text COLLATE "C", seq integer, body text NOT NULL,
    PRIMARY KEY (project, task_id, seq));
  CREATE TABLE owl_files (
    project text COLLATE "C", task_id text COLLATE "C", name text COLLATE "C", hash text NOT NULL, body bytea NOT NULL,
    PRIMARY KEY (project, task_id, name));
  CREATE UNLOGGED TABLE owl_workers (
    project text COLLATE "C", checkout text COLLATE "C", body text NOT NULL, seen_at timestamptz NOT NULL,
    PRIMARY KEY (project, checkout));
  CREATE TABLE owl_reports (
    project text COLLATE "C", task_id text COLLATE "C", step text COLLATE "C", body bytea NOT NULL,
    PRIMARY KEY (project, task_id, step));`,
];

export function refuseNewer(version: number): void {
  if (version > MIGRATIONS.length)
    throw new OwlError(
      'format_too_new',
      `The database has schema ${version}, and this Owl reads ${MIGRATIONS.length}.`,
    );
}

export const isCurrent = (version: number | undefined) => version === MIGRATIONS.length;

/** Of many that start at once, one migrates and the rest find it done. One that is cut short leaves nothing. */
export function migrate(connection: Connection): Promise<void> {
  return connection.transaction(async () => {
    await connection.lock('schema');
    const [{ version } = { version: 0 }] = await connection.query<{ version: number }>(
      'CREATE TABLE IF NOT EXISTS owl_schema (version integer NOT NULL); SELECT version FROM owl_schema',
    );
    refuseNewer(version);
    if (isCurrent(version)) return;
    for (const statements of MIGRATIONS.slice(version)) await connection.query(statements);
    await connection.query(`DELETE FROM owl_schema; INSERT INTO owl_schema VALUES (${MIGRATIONS.length})`);
  });
}

// The database as a move sees it: whole tasks, many at a time.
import type { Pin } from '../../generated/pin.js';
import type { Project } from '../../project/project.js';
import { batchesOf, type Form, type Parcel } from '../parcel.js';
import { findClaims, storedLease } from './claims.js';
import { Database } from './database.js';
import { hashBytes, isOutside } from './file-table.js';
import { checkoutId, settle, type Settlement } from './home.js';
import { findPin, putPin } from './pin-table.js';
import { addEvents, checkedRecord, eventsIn, LINES, OWN, putRecords } from './task-table.js';

export { draftsOf } from './transfer-drafts.js';

const TABLES = ['owl_tasks', 'owl_events', 'owl_files', 'owl_reports', 'owl_pins'];
const PAGE = 5000;
/** Well within the time after which the server ends a transaction that stands still. */
const PULSE_MS = 5000;

interface Body {
  task_id: string;
  name: string;
  body: Buffer;
}

export class Tables {
  private lastPulse = performance.now();

  private constructor(
    private readonly database: Database,
    private readonly project: Project,
    private readonly checkout: string,
  ) {}

  /** It may need the checkout's lock. */
  static async open(url: string, project: Project): Promise<Tables> {
    return new Tables(new Database(url, project, true), project, await checkoutId(project));
  }

  /** Runs `work` while nothing else changes the project. What it does before `commit` takes effect only then. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    return this.database.transaction(async () => {
      // The statistics know nothing of rows that are arriving, and a plan that trusts them reads every task for each batch.
      await this.database.connection.query(
        ['seqscan', 'bitmapscan', 'hashjoin', 'mergejoin'].map((way) => `SET LOCAL enable_${way} = off;`).join('') +
          'SET LOCAL jit = off',
      );
      return work();
    }, 'exclusive');
  }

  /** Commits early, for a caller that must still hold the checkout's lock afterwards. */
  async commit(): Promise<void> {
    await this.database.connection.query('COMMIT');
  }

  /** Keeps the transaction alive through long work on files. */
  async pulse(): Promise<void> {
    if (performance.now() - this.lastPulse < PULSE_MS) return;
    await this.database.connection.query('SELECT');
    this.lastPulse = performance.now();
  }

  movedOut(): ReturnType<Database['movedOut']> {
    return this.database.movedOut();
  }

  async markMovedOut(isOut: boolean): Promise<void> {
    await this.database.query('DELETE FROM owl_moved_projects WHERE project = $1');
    if (isOut)
      await this.database.query('INSERT INTO owl_moved_projects (project, checkout) VALUES ($1, $2)', this.checkout);
  }

  /** Every task's id, and the size of what it holds. */
  async inventory(): Promise<{ id: string; bytes: number }[]> {
    const size = (table: string) => `(SELECT coalesce(sum(octet_length(body)), 0)::float8 FROM ${table} ${OWN})`;
    const query = `SELECT id, ${['owl_events', 'owl_files', 'owl_reports'].map(size).join(' + ')} AS bytes
      FROM owl_tasks t WHERE project = $1 AND id > $2 ORDER BY id LIMIT ${PAGE}`;
    const all: { id: string; bytes: number }[] = [];
    for (let after: string | undefined = ''; after !== undefined;) {
      const page: typeof all = await this.database.query(query, after);
      all.push(...page);
      after = page[PAGE - 1]?.id;
    }
    return all;
  }

  /** One task may hold more than one answer can bring in time. */
  private async bodies(table: string, name: string, ids: string[]): Promise<Body[]> {
    const sizes = await this.database.query<{ task_id: string; name: string; bytes: number }>(
      `SELECT task_id, ${name} AS name, octet_length(body) AS bytes FROM ${table} WHERE project = $1 AND task_id = ANY ($2)`,
      ids,
    );
    const bodies: Body[][] = [];
    for (const batch of batchesOf(sizes, ({ bytes }) => bytes, PAGE))
      bodies.push(
        await this.database.query<Body>(
          `SELECT given.*, (SELECT body FROM ${table} WHERE project = $1 AND task_id = given.task_id AND ${name} = given.name)
          FROM unnest($2::text[], $3::text[]) AS given (task_id, name)`,
          batch.map(({ task_id }) => task_id),
          batch.map((file) => file.name),
        ),
      );
    return bodies.flat();
  }

  /** Those of these tasks that are here. Throws `task_damaged`. */
  async read(ids: string[]): Promise<Map<string, Parcel & { isHome: boolean }>> {
    const parcels = new Map<string, Parcel & { isHome: boolean }>();
    if (ids.length === 0) return parcels;
    type Row = { id: string; record: string; form: string | null; checkout: string | null; lines: string[] };
    const rows = await this.database.query<Row>(
      `SELECT id, record, form, checkout, ${LINES} FROM owl_tasks t WHERE project = $1 AND id = ANY ($2)`,
      ids,
    );
    const claims = await findClaims(this.database, 'AND id = ANY ($2)', ids);
    for (const { id, record, form, checkout, lines } of rows)
      parcels.set(id, {
        record: checkedRecord({ id, record, event_count: lines.length, last_event: lines.at(-1) ?? null }),
        events: eventsIn(id, lines),
        ...{ files: new Map(), outside: new Map(), reports: new Map() },
        claim: claims.find(({ task_id }) => task_id === id),
        form: JSON.parse(form ?? '{}') as Form,
        isHome: checkout === this.checkout,
      });
    for (const { task_id, name, body } of await this.bodies('owl_files', 'name', ids))
      parcels.get(task_id)?.[isOutside(name) ? 'outside' : 'files'].set(name.replace(/^\//, ''), body);
    for (const { task_id, name, body } of await this.bodies('owl_reports', 'step', ids))
      parcels.get(task_id)?.reports.set(name, body);
    return parcels;
  }

  private async addBodies(insert: string, bodies: Body[]): Promise<void> {
    for (const batch of batchesOf(bodies, ({ body }) => body.length, PAGE))
      await this.database.query(
        `${insert} FROM unnest($2::text[], $3::text[], $4::text[], $5::bytea[]) AS given (task_id, name, hash, body)`,
        batch.map(({ task_id }) => task_id),
        batch.map(({ name }) => name),
        batch.map(({ body }) => hashBytes(body)),
        batch.map(({ body }) => body),
      );
  }

  /** Puts these tasks in place of whatever is stored under their ids. */
  async write(parcels: Parcel[]): Promise<void> {
    const { database } = this;
    const ids = parcels.map(({ record }) => record.id);
    if (ids.length === 0) return;
    for (const table of ['owl_events', 'owl_files', 'owl_reports'])
      await database.query(`DELETE FROM ${table} WHERE project = $1 AND task_id = ANY ($2)`, ids);
    await addEvents(database, parcels);
    await putRecords(
      database,
      parcels.map(({ record }) => record),
    );
    const rest = parcels.map(({ record: { id }, claim, form }) => ({
      id,
      claim: storedLease(claim),
      until: claim?.expires_at,
      form: JSON.stringify(form),
    }));
    await database.query(
      `UPDATE owl_tasks t SET claim = given.claim, claimed_until = given.until, form = nullif(given.form, '{}')
      FROM json_to_recordset($2) AS given (id text, claim text, until timestamptz, form text)
      WHERE t.project = $1 AND t.id = given.id
        AND (t.claim IS NOT NULL OR t.form IS NOT NULL OR given.claim IS NOT NULL OR given.form <> '{}')`,
      JSON.stringify(rest),
    );
    const bodies = (part: 'files' | 'outside' | 'reports', prefix = '') =>
      parcels.flatMap((parcel) =>
        [...parcel[part]].map(([name, body]) => ({ task_id: parcel.record.id, name: prefix + name, body })),
      );
    await this.addBodies('INSERT INTO owl_files SELECT $1, *', [...bodies('files'), ...bodies('outside', '/')]);
    await this.addBodies('INSERT INTO owl_reports SELECT $1, task_id, name, body', bodies('reports'));
  }

  settle(settlements: Settlement[]): Promise<void> {
    return settle(this.database, this.project, settlements);
  }

  pinned(hash: string): Promise<Pin | undefined> {
    return findPin(this.database, hash);
  }

  pin(hash: string, pin: Pin): Promise<void> {
    return putPin(this.database, hash, pin);
  }

  /** Until the planner knows of the new rows, everyday queries may read them all. */
  async analyze(): Promise<void> {
    for (const table of [...TABLES, 'owl_queue'])
      await this.database.connection.query(`ANALYZE (SKIP_LOCKED) ${table}`);
  }
}

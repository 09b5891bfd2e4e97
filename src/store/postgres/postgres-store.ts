import type { Pin } from '../../generated/pin.js';
import type { TaskRecord } from '../../generated/task.js';
import { ensurePrivateFolder, type Project } from '../../project/project.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import { type LoggedEvent, notFound, pinIn, rowOf, type TaskRow } from '../record.js';
import type { Claim, CodeMarks, Lease, Listing, Presence, StoredTask, TaskStore, Transaction } from '../store.js';
import { PostgresCatalogue } from './catalogue.js';
import { changeClaim, findClaims } from './claims.js';
import { Copies } from './copies.js';
import { Database } from './database.js';
import { everyId, everyTask, sifted } from './every-task.js';
import { checkoutId } from './home.js';
import { Pending } from './pending.js';
import { candidatesIn, censusIn } from './queue.js';
import { shelve } from './shelves.js';
import {
  checkedRecord,
  eventsIn,
  EVERY_TASK,
  findTasks,
  type Found,
  linkedRows,
  lockFamily,
  rowsIn,
  storedRecord,
} from './task-table.js';
import { announce, findWorkers } from './workers.js';

/** Tasks in a database that many checkouts share. Use one instance for one call. */
export class PostgresStore implements TaskStore {
  /** The database takes an interrupted change back by itself. */
  readonly recovered = false;
  readonly copies: Copies;
  private readonly pins = new Map<string, Pin>();
  private readonly workflows = new Map<string, Workflow>();
  private checkout: Promise<string> | undefined;
  private pending: Pending | undefined;

  constructor(
    private readonly project: Project,
    url: string,
    readonly database = new Database(url, project),
  ) {
    this.copies = new Copies(project, database, (record) => this.workflowOf(record));
  }

  private async workflowOf({ workflow: { hash } }: TaskRecord): Promise<Workflow | undefined> {
    const pin = this.workflows.has(hash) ? undefined : await this.pinned(hash);
    if (pin) this.workflows.set(hash, buildWorkflow(pin.definition));
    return this.workflows.get(hash);
  }

  private async idsWhere(rest: string, ...values: unknown[]): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `SELECT id FROM owl_tasks t WHERE project = $1 ${rest}`,
      ...values,
    );
    return rows.map(({ id }) => id);
  }

  async find(prefix: string): Promise<string[]> {
    if (!/^[\w-]*$/.test(prefix)) return [];
    const ids = await this.idsWhere(`AND id >= $2 AND id < $2 || '~' ORDER BY id LIMIT (SELECT 11)`, prefix);
    return ids[0] === prefix ? [prefix] : ids;
  }

  async has(id: string): Promise<boolean> {
    return (await this.find(id))[0] === id;
  }

  ids(): Promise<string[]> {
    return everyId(this.database);
  }

  /** Returns what a query adds in order to lock the task's row, against claims too. */
  private async lockFirst(id: string): Promise<string> {
    if (!this.pending || this.pending.hasLock) return '';
    this.pending.hasLock = true;
    await lockFamily(this.database, id);
    return 'FOR NO KEY UPDATE OF t';
  }

  private async inPlace(found: Found): Promise<StoredTask> {
    const { id, checkout, host, has_code: hasCode, excused } = found;
    const [record, files] = [checkedRecord(found), found.files ?? {}];
    this.pending?.seen.set(id, { record, files });
    await this.copies.refresh(record, files);
    const isHere = checkout === (await (this.checkout ??= checkoutId(this.project)));
    return {
      record,
      folder: this.folderFor(id),
      home: { isHere, host: host ?? '', hasCode, excused: isHere && excused },
    };
  }

  async load(id: string): Promise<StoredTask> {
    const [found] = id.includes('\0')
      ? []
      : await findTasks(this.database, `AND id = $2 ${await this.lockFirst(id)}`, id);
    if (!found) throw notFound(id);
    return this.inPlace(found);
  }

  async children(id: string): ReturnType<TaskStore['children']> {
    const found = await findTasks(this.database, 'AND parent_id = $2 ORDER BY rank, created_at, id', id);
    const { sound, damaged } = await sifted(found, (child) => this.inPlace(child));
    return { tasks: sound, damaged: damaged.map(({ task_id }) => task_id) };
  }

  private async stored(id: string): Promise<{ record: string; lines: string[] }> {
    const [found] = await this.database.query<{ record: string; lines: string[] }>(
      `SELECT record, coalesce((SELECT json_agg(body ORDER BY seq) FROM owl_events WHERE project = $1 AND task_id = $2), '[]') AS lines
      FROM owl_tasks t WHERE project = $1 AND id = $2 ${await this.lockFirst(id)}`,
      id,
    );
    if (!found) throw notFound(id);
    return found;
  }

  async events(id: string): Promise<LoggedEvent[]> {
    return eventsIn(id, await this.salvage(id));
  }

  async history(id: string): ReturnType<TaskStore['history']> {
    const { record, lines } = await this.stored(id);
    return { record: storedRecord(id, record), events: eventsIn(id, lines) };
  }

  async salvage(id: string): Promise<string[]> {
    return (await this.stored(id)).lines;
  }

  async pinned(hash: string): Promise<Pin | undefined> {
    if (!this.pins.has(hash)) {
      const [row] = await this.database.query<{ body: string }>(
        'SELECT body FROM owl_pins WHERE project = $1 AND hash = $2',
        hash,
      );
      const pin = pinIn(row?.body, hash);
      if (pin) this.pins.set(hash, pin);
    }
    return this.pins.get(hash);
  }

  async codeOf(id: string): Promise<CodeMarks> {
    const [row] = await this.database.query<{ code: string | null }>(
      'SELECT code FROM owl_tasks WHERE project = $1 AND id = $2',
      id,
    );
    return JSON.parse(row?.code ?? '{}') as CodeMarks;
  }

  async list({ fresh, linkedTo }: Parameters<TaskStore['list']>[0] = {}): Promise<Listing> {
    if (this.pending) await this.database.lock('links');
    if (linkedTo) return { rows: await linkedRows(this.database, linkedTo), damaged: [] };
    if (!fresh) return { rows: rowsIn(await this.database.query(`SELECT summary ${EVERY_TASK}`)), damaged: [] };
    const { sound, damaged } = await everyTask(this.database, (found) => rowOf(checkedRecord(found)));
    return { rows: sound, damaged };
  }

  async catalogue(): Promise<PostgresCatalogue> {
    return new PostgresCatalogue(this.database);
  }

  candidates(labels: string[] = []): AsyncIterable<TaskRow> {
    if (this.pending) this.pending.hasLock = true;
    return candidatesIn(this.database, labels);
  }

  census(): ReturnType<TaskStore['census']> {
    return censusIn(this.database);
  }

  async coders(since: string): Promise<TaskRow[]> {
    const here = 'SELECT summary FROM owl_tasks WHERE project = $1 AND coding AND checkout = $2';
    const query = `${here} AND is_open UNION ALL ${here} AND NOT is_open AND changed_at >= $3`;
    return rowsIn(await this.database.query(query, await checkoutId(this.project), since));
  }

  openWith(subfolder: string): Promise<string[]> {
    const owners = 'SELECT task_id FROM owl_files WHERE project = $1 AND starts_with(name, $2)';
    return this.idsWhere(`AND is_open AND id IN (${owners})`, `${subfolder}/`);
  }

  /** Changes commit out of their order, so the latest revision alone could hide one. */
  stamp(): Promise<unknown> {
    return this.database.query(`SELECT revision ${EVERY_TASK} ORDER BY revision DESC LIMIT (SELECT 200)`);
  }

  async shelves(): ReturnType<TaskStore['shelves']> {
    await shelve(this.database, this.copies);
    return { live: this.copies.root, archive: this.copies.root };
  }

  async transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const pending = (this.pending = new Pending(this.project, this.database, this.copies));
    const result = await this.database
      .transaction(async () => {
        const made = await work(pending);
        await pending.send();
        return made;
      })
      .finally(() => (this.pending = undefined));
    await pending.committed();
    return result;
  }

  /** Nothing of a task is in git. */
  async preview(): Promise<Map<string, string>> {
    return new Map();
  }

  pathsOf(): string[] {
    return [];
  }

  folderFor(id: string): string {
    ensurePrivateFolder(this.copies.root);
    return this.copies.folderOf(id);
  }

  async claim(id: string): Promise<Claim | undefined> {
    return (await findClaims(this.database, 'AND id = $2', id))[0];
  }

  claims(): Promise<Claim[]> {
    return findClaims(this.database, 'AND claim IS NOT NULL');
  }

  changeClaim(id: string, decide: (present: Claim | undefined) => Lease | undefined): Promise<Claim | undefined> {
    return changeClaim(this.database, id, decide);
  }

  workers(): ReturnType<TaskStore['workers']> {
    return findWorkers(this.database);
  }

  async announce(presence: Presence | undefined): Promise<void> {
    return announce(this.database, await checkoutId(this.project), presence);
  }

  async report(id: string, step: string): ReturnType<TaskStore['report']> {
    const query = 'SELECT body FROM owl_reports WHERE project = $1 AND task_id = $2 AND step = $3';
    return { body: (await this.database.query<{ body: Buffer }>(query, id, step))[0]?.body.toString() };
  }

  async saveReport(id: string, step: string, body: string): Promise<undefined> {
    const query = `INSERT INTO owl_reports VALUES ($1, $2, $3, $4)
      ON CONFLICT (project, task_id, step) DO UPDATE SET body = excluded.body`;
    await this.database.transaction(() => this.database.query(query, id, step, Buffer.from(body)));
  }
}

import { rowOf, type TaskRow } from '../record.js';
import type { Claim, CodeMarks, Lease, Listing, Presence, TaskStore, Transaction } from '../store.js';
import { PostgresCatalogue } from './catalogue.js';
import { changeClaim, findClaims } from './claims.js';
import { everyId, everyTask } from './every-task.js';
import { Pending } from './pending.js';
import { candidatesIn, censusIn } from './queue.js';
import { shelve } from './shelves.js';
import { TaskReader } from './task-reader.js';
import { checkedRecord, EVERY_TASK, linkedRows, rowsIn } from './task-table.js';
import { announce, findWorkers } from './workers.js';

/** Tasks in a database that many checkouts share. Use one instance for one call. */
export class PostgresStore extends TaskReader implements TaskStore {
  /** The database takes an interrupted change back by itself. */
  readonly recovered = false;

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
    return rowsIn(await this.database.query(query, await this.here, since));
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
    return announce(this.database, await this.here, presence);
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

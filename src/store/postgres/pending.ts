import type { Pin } from '../../generated/pin.js';
import type { TaskRecord } from '../../generated/task.js';
import { noteSettings } from '../../project/settings.js';
import { isWithin } from '../../project/containment.js';
import { replaceFile } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { Checkout } from '../filesystem/checkout.js';
import type { TaskChange, Transaction } from '../store.js';
import type { Copies } from './copies.js';
import type { Database } from './database.js';
import { putFiles, type StoredFile } from './file-table.js';
import { settle, type Settlement } from './home.js';
import { putPin } from './pin-table.js';
import { addEvents, putRecords } from './task-table.js';

/** A task as a transaction read it. */
export interface Seen {
  record: TaskRecord;
  files: Record<string, string>;
}

/** What has been put into a transaction, and how it reaches the database and the checkout. */
export class Pending implements Transaction {
  readonly seen = new Map<string, Seen>();
  /** Whether the transaction has the one family, or the one row of the queue, that it is about. */
  hasLock = false;
  private readonly pins = new Map<string, Pin>();
  private readonly changes: TaskChange[] = [];
  private readonly rebuilt: string[] = [];
  private readonly writes = new Map<string, string>();
  private readonly settlements = new Map<string, Settlement>();
  private readonly last: (() => Promise<void>)[] = [];
  private sent: StoredFile[] = [];

  constructor(
    private readonly project: Project,
    private readonly database: Database,
    private readonly copies: Copies,
  ) {}

  save(change: TaskChange): void {
    this.changes.push(change);
    if (change.record.last_event.seq === change.events.length) this.settle(change.record.id, {});
  }

  pin(hash: string, pin: Pin): void {
    this.pins.set(hash, pin);
  }

  rebuild(change: TaskChange): void {
    this.rebuilt.push(change.record.id);
    this.changes.push(change);
  }

  write(path: string, text: string): void {
    this.writes.set(path, text);
  }

  settle(id: string, code: Omit<Settlement, 'id'>): void {
    this.settlements.set(id, { id, ...code });
  }

  finally(work: () => Promise<void>): void {
    this.last.push(work);
  }

  private async files(): Promise<StoredFile[]> {
    const written = [...this.writes].flatMap(([path, text]) => {
      const place = this.copies.placeOf(path);
      return place ? [{ ...place, body: Buffer.from(text) }] : [];
    });
    const files: StoredFile[] = [];
    for (const [id, { record, files: stored }] of this.seen) {
      const change = this.changes.find((made) => made.record.id === id);
      if (change ?? written.some(({ task_id }) => task_id === id))
        files.push(...(await this.copies.outgoing(change?.record ?? record, change?.events ?? [], stored)));
    }
    return [...new Map([...files, ...written].map((file) => [`${file.task_id}/${file.name}`, file])).values()];
  }

  private isPrivate(path: string): boolean {
    return [this.copies.root, this.project.roles.local_state].some((folder) => isWithin(folder, path));
  }

  /** All that comes before the commit. The project's own files are written last, and a repeat finds them as it wants them. */
  async send(): Promise<void> {
    const { database, changes, rebuilt } = this;
    if (changes.length > 0) noteSettings(this.project);
    for (const [hash, pin] of this.pins) await putPin(database, hash, pin);
    if (rebuilt.length > 0)
      await database.query('DELETE FROM owl_events WHERE project = $1 AND task_id = ANY ($2)', rebuilt);
    await addEvents(database, changes);
    await putRecords(
      database,
      changes.map(({ record }) => record),
    );
    this.sent = await this.files();
    await putFiles(database, this.sent);
    await settle(database, this.project, [...this.settlements.values()]);
    for (const work of this.last) await work();
    const shared = [...this.writes].filter(([path]) => !this.isPrivate(path));
    if (shared.length > 0) await new Checkout(this.project).change((write) => shared.forEach((file) => write(...file)));
  }

  /** Copies and pointers must not show what was never committed. */
  async committed(): Promise<void> {
    for (const [path, text] of this.writes) if (this.isPrivate(path)) replaceFile(path, text);
    await this.copies.noteStored(this.sent);
  }
}

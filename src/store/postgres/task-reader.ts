import type { Pin } from '../../generated/pin.js';
import type { TaskRecord } from '../../generated/task.js';
import { ensurePrivateFolder, type Project } from '../../project/project.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import { type LoggedEvent, notFound } from '../record.js';
import type { StoredTask, TaskStore } from '../store.js';
import { Copies } from './copies.js';
import { Database } from './database.js';
import { sifted } from './every-task.js';
import { checkoutId } from './home.js';
import type { Pending } from './pending.js';
import { findPin } from './pin-table.js';
import { checkedRecord, eventsIn, findTasks, type Found, LINES, lockFamily, storedRecord } from './task-table.js';

/** Reads single tasks and puts their files in place. In a transaction, the first that it reads is locked with its family. */
export class TaskReader {
  readonly database: Database;
  protected readonly copies: Copies;
  protected pending: Pending | undefined;
  private readonly pins = new Map<string, Pin>();
  private readonly workflows = new Map<string, Workflow>();
  private checkout: Promise<string> | undefined;

  constructor(
    protected readonly project: Project,
    url: string,
  ) {
    this.database = new Database(url, project);
    this.copies = new Copies(project, this.database, (record) => this.workflowOf(record));
  }

  protected get here(): Promise<string> {
    return (this.checkout ??= checkoutId(this.project));
  }

  private async workflowOf({ workflow: { hash } }: TaskRecord): Promise<Workflow | undefined> {
    const pin = this.workflows.has(hash) ? undefined : await this.pinned(hash);
    if (pin) this.workflows.set(hash, buildWorkflow(pin.definition));
    return this.workflows.get(hash);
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
    const isHere = checkout === (await this.here);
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
      `SELECT record, ${LINES} FROM owl_tasks t WHERE project = $1 AND id = $2 ${await this.lockFirst(id)}`,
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
    const pin = this.pins.get(hash) ?? (await findPin(this.database, hash));
    if (pin) this.pins.set(hash, pin);
    return pin;
  }

  folderFor(id: string): string {
    ensurePrivateFolder(this.copies.root);
    return this.copies.folderOf(id);
  }
}

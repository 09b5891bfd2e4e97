import { join } from 'node:path';
import { parseJson } from '../../json.js';
import { OwlError } from '../../errors.js';
import type { Pin } from '../../generated/pin.js';
import { inside } from '../../project/containment.js';
import { namesIn, readText, replaceFile } from '../../project/files.js';
import { ensurePrivateFolder, type Project } from '../../project/project.js';
import { type LoggedEvent, pinHash } from '../record.js';
import type { Claim, Listing, StoredTask, TaskChange, TaskStore, Transaction } from '../store.js';
import { ClaimFiles } from './claims.js';
import { Journal, type Plan } from './journal.js';
import { holdsTask, Layout, type Place, RECORD_FILE } from './layout.js';
import { withLock } from './lock.js';
import { parseRecord, readEvents, readRecord, render } from './task-files.js';
import { refreshIndex } from './task-index.js';
import { planRebuild, salvageLines } from './rebuild.js';

/**
 * Tasks as files. One lock covers the project, and is held only while a change is decided and written. Readers take
 * it only when what they find looks wrong, which is how a change in progress looks. Use one instance for one call.
 */
export class FilesystemStore implements TaskStore {
  recovered = false;
  private readonly layout: Layout;
  private readonly journal: Journal;
  private claimFiles: ClaimFiles | undefined;
  private locked = false;
  /** Folders seen in the last listing, which spare a family in the archive a search for each member. */
  private listed = new Map<string, string>();

  constructor(private readonly project: Project) {
    this.layout = new Layout(project.roles);
    this.journal = new Journal(project.root, join(project.roles.local_state, 'journal.json'));
  }

  private async exclusively<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.locked) return work();
    return withLock(inside(ensurePrivateFolder(this.project.roles.local_state), 'lock'), async () => {
      this.locked = true;
      this.listed.clear();
      try {
        this.recovered ||= this.journal.interrupted;
        this.journal.recover();
        return await work();
      } finally {
        this.locked = false;
        this.listed.clear();
      }
    });
  }

  /** Reads without the lock, and again with it if the first look is `doubtful` or fails. */
  private async consistently<T>(read: () => T, doubtful?: (result: T) => boolean): Promise<T> {
    if (this.locked) return read();
    try {
      const result = read();
      // While there is a journal, a change may be half applied, and may yet be taken back.
      if (!doubtful?.(result) && !this.journal.interrupted) return result;
    } catch (error) {
      if (!(error instanceof OwlError)) throw error;
    }
    return this.exclusively(read);
  }

  private place(id: string): Place {
    const folder = this.listed.get(id) ?? this.layout.locate(id);
    if (!folder) throw new OwlError('task_not_found', `There is no task ${id}.`, { details: { task_id: id } });
    return { id, folder };
  }

  find(prefix: string): Promise<string[]> {
    return this.consistently(() => {
      if (this.layout.locate(prefix)) return [prefix];
      return [...new Set(this.layout.places(prefix).map(({ id }) => id))].filter(
        (id, position) => position > 1 || this.layout.locate(id),
      );
    });
  }

  has(id: string): Promise<boolean> {
    return this.consistently(() => this.layout.locate(id) !== undefined);
  }

  load(id: string): Promise<StoredTask> {
    return this.consistently(() => {
      const place = this.place(id);
      return { record: readRecord(place), folder: place.folder };
    });
  }

  events(id: string): Promise<LoggedEvent[]> {
    return this.consistently(() => readEvents(this.place(id)));
  }

  history(id: string): ReturnType<TaskStore['history']> {
    const read = () => {
      const place = this.place(id);
      return { record: parseRecord(join(place.folder, RECORD_FILE)), events: readEvents(place) };
    };
    return this.consistently(read, ({ record, events }) => record?.last_event?.seq !== events.length);
  }

  ids(): Promise<string[]> {
    return this.consistently(() => {
      this.listed = new Map(
        this.layout.places().flatMap(({ id, folder }) => (holdsTask(folder) ? [[id, folder]] : [])),
      );
      return [...this.listed.keys()];
    });
  }

  salvage(id: string): Promise<string[]> {
    return this.exclusively(() => salvageLines(this.layout, id));
  }

  list({ fresh = false } = {}): Promise<Listing> {
    return this.consistently(
      () => {
        const { folders, ...listing } = refreshIndex(this.project.roles.index, this.layout.places(), fresh);
        this.listed = folders;
        return listing;
      },
      ({ damaged }) => damaged.length > 0,
    );
  }

  private pinPath(hash: string): string {
    return inside(this.project.roles.control, `machines/${hash}.json`);
  }

  async pinned(hash: string): Promise<Pin | undefined> {
    const pin = parseJson(readText(this.pinPath(hash)) ?? '') as Pin | undefined;
    return pin && pinHash(pin) === hash ? pin : undefined;
  }

  transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.exclusively(async () => {
      const plan: Plan = { writes: [], appends: [], moves: [] };
      const result = await work({
        write: (path, text) => plan.writes.push({ path, text }),
        pin: (hash, pin) => plan.writes.push({ path: this.pinPath(hash), text: `${JSON.stringify(pin, null, 2)}\n` }),
        save: (change) => this.plan(change, plan),
        rebuild: (change) => planRebuild(this.project, this.layout, change, plan),
      });
      this.journal.apply(plan);
      return result;
    });
  }

  private plan(change: TaskChange, plan: Plan): void {
    const { record, events } = change;
    const from =
      record.last_event.seq === events.length ? this.layout.liveFolder(record.id) : this.place(record.id).folder;
    const { write, append } = render(inside(this.project.root, from), change);
    plan.writes.push(write);
    plan.appends.push(append);
    const to = this.layout.destination(record, from);
    if (to === from) return;
    if (namesIn(to).length > 0)
      throw new OwlError('io_error', `${record.id} cannot move to ${to}, which holds other files.`, {
        fix: `Move ${to} away.`,
      });
    plan.moves.push({ from, to });
  }

  async preview(change: TaskChange): Promise<Map<string, string>> {
    const { write, append, earlier } = render(this.place(change.record.id).folder, change);
    return new Map([
      [write.path, write.text],
      [append.path, earlier + append.text],
    ]);
  }

  folderFor(id: string): string {
    return this.layout.liveFolder(id);
  }

  pathsOf({ record, folder }: StoredTask): string[] {
    return [
      folder,
      this.layout.liveFolder(record.id),
      ...[record.workflow.hash, ...(record.former_workflows ?? [])].map((hash) => this.pinPath(hash)),
    ];
  }

  private get claimed(): ClaimFiles {
    return (this.claimFiles ??= new ClaimFiles(this.project));
  }

  async claim(id: string): Promise<Claim | undefined> {
    return this.claimed.read(id);
  }

  async claims(): Promise<Claim[]> {
    return this.claimed.all();
  }

  changeClaim(id: string, decide: (present: Claim | undefined) => Claim | undefined): Promise<void> {
    return this.exclusively(() => this.claimed.change(id, decide));
  }

  private reportPath(id: string, step: string): string {
    return inside(this.project.roles.local_state, `reports/${id}/${step}.md`);
  }

  async report(id: string, step: string): Promise<{ path: string; body: string | undefined }> {
    const path = this.reportPath(id, step);
    return { path, body: readText(path) };
  }

  async saveReport(id: string, step: string, body: string): Promise<string> {
    ensurePrivateFolder(this.project.roles.local_state);
    replaceFile(this.reportPath(id, step), body);
    return this.reportPath(id, step);
  }
}

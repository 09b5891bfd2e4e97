import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { ConfigFile } from '../../generated/config.js';
import type { Pin } from '../../generated/pin.js';
import { noteSettings } from '../../project/settings.js';
import { inside } from '../../project/containment.js';
import { namesIn, readText, replaceFile } from '../../project/files.js';
import { type Project, readConfigText } from '../../project/project.js';
import { parseYaml } from '../../workflow/yaml.js';
import { type LoggedEvent, notFound, pinIn, type TaskRow } from '../record.js';
import { inWorkOrder, needsPerson } from '../rows.js';
import type {
  Claim,
  CodeMarks,
  Lease,
  Listing,
  Presence,
  StoredTask,
  TaskChange,
  TaskStore,
  Transaction,
} from '../store.js';
import { Checkout } from './checkout.js';
import { ClaimFiles } from './claims.js';
import type { Plan } from './journal.js';
import { holdsTask, Layout, type Place, RECORD_FILE } from './layout.js';
import { placesByParent, saveParents } from './parentage.js';
import { planRebuild, salvageLines } from './rebuild.js';
import { Survey } from './survey.js';
import { ifSound, parseRecord, readEvents, readRecord, RecordReader, render } from './task-files.js';
import { refreshIndex } from './task-index.js';
import { announce, findWorkers } from './workers.js';

const pinPath = ({ roles }: Project, hash: string) => inside(roles.control, `machines/${hash}.json`);

export const pinFile = (project: Project, hash: string, pin: Pin) =>
  [pinPath(project, hash), `${JSON.stringify(pin, null, 2)}\n`] as const;

/** A command may have read the config before a move, and come to the lock after it. */
function refuseIfMoved({ root }: Project): void {
  const text = readConfigText(root);
  const config = text.includes('postgres') ? (parseYaml(text).value as ConfigFile | null | undefined) : undefined;
  if (config?.settings?.storage?.backend === 'postgres')
    throw new OwlError('busy', 'The project changed its store while this command ran.');
}

/**
 * Tasks as files. Readers take the lock only when what they find looks wrong, which is how a change in progress looks.
 * Use one instance for one call.
 */
export class FilesystemStore implements TaskStore {
  private readonly layout: Layout;
  private claimFiles: ClaimFiles | undefined;
  /** The last listing since the lock changed hands. */
  private listed: Survey | undefined;
  private families: Map<string | null, Place[]> | undefined;
  private readonly records = new RecordReader();

  constructor(
    private readonly project: Project,
    private readonly checkout = new Checkout(project),
  ) {
    this.layout = new Layout(project.roles);
  }

  get recovered(): boolean {
    return this.checkout.recovered;
  }

  private async exclusively<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.checkout.locked) return work();
    const forget = () => (this.listed = this.families = undefined);
    forget();
    const guarded = () => {
      refuseIfMoved(this.project);
      return work();
    };
    return this.checkout.exclusively(guarded).finally(forget);
  }

  /** Reads without the lock, and again with it if the first look is `doubtful` or fails. */
  private async consistently<T>(read: () => T, doubtful?: (result: T) => boolean): Promise<T> {
    if (this.checkout.locked) return read();
    try {
      const result = read();
      // While there is a journal, a change may be half applied, and may yet be taken back.
      if (!doubtful?.(result) && !this.checkout.journal.interrupted) return result;
    } catch (error) {
      if (!(error instanceof OwlError)) throw error;
    }
    return this.exclusively(read);
  }

  private place(id: string): Place {
    const folder = this.layout.locate(id);
    if (!folder) throw notFound(id);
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
      return { record: this.records.read(place), folder: place.folder };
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
    return this.consistently(() => [...new Set(this.layout.held().map(({ id }) => id))]);
  }

  salvage(id: string): Promise<string[]> {
    return this.exclusively(() => salvageLines(this.layout, id));
  }

  async list({ fresh = false } = {}): Promise<Survey> {
    const { index, local_state } = this.project.roles;
    const read = () => refreshIndex(index, this.layout.places(), fresh);
    const first = await this.consistently(read);
    // Damage that is still there under the lock was no change in progress, and the other tasks need no second look.
    const staysDamaged = ({ task_id }: Listing['damaged'][number]) => {
      const folder = this.layout.locate(task_id);
      return folder && !ifSound(() => readRecord({ id: task_id, folder }));
    };
    const { rows, damaged } =
      first.damaged.length > 0
        ? await this.exclusively(() => (first.damaged.every(staysDamaged) ? first : read()))
        : first;
    if (fresh) saveParents(local_state, rows);
    return (this.listed = new Survey(rows, damaged));
  }

  async catalogue(): Promise<Survey> {
    return this.listed ?? this.list();
  }

  async children(id: string): ReturnType<TaskStore['children']> {
    const read = () => {
      this.families ??= placesByParent(this.project.roles.local_state, this.layout.places());
      return (this.families.get(id) ?? []).map((place) => ({ place, record: ifSound(() => this.records.read(place)) }));
    };
    const children = new Map<string, StoredTask | undefined>();
    for (const { place, record } of await this.consistently(read, (all) => all.some(({ record }) => !record))) {
      if (record ? record.parent_id !== id : !holdsTask(place.folder)) continue;
      // A task in two folders is damaged.
      children.set(place.id, record && !children.has(place.id) ? { record, folder: place.folder } : undefined);
    }
    return {
      tasks: [...children.values()].flatMap((task) => task ?? []).sort((a, b) => inWorkOrder(a.record, b.record)),
      damaged: [...children].flatMap(([child, task]) => (task ? [] : [child])),
    };
  }

  async *candidates(labels: string[] = []): AsyncIterable<TaskRow> {
    const claimed = new Set(this.claimed.all().flatMap(({ task_id, is_live }) => (is_live ? [task_id] : [])));
    yield* (await this.catalogue()).candidates(labels, claimed);
  }

  async census(): ReturnType<TaskStore['census']> {
    const open = (await this.catalogue()).rows.filter(({ status }) => status === 'open');
    return { anyOpen: open.length > 0, waiting: open.filter(needsPerson).length };
  }

  async coders(since: string): Promise<TaskRow[]> {
    const { rows } = await this.list();
    return rows.filter(
      ({ coding, status, archived_at }) => coding && (status === 'open' || (archived_at ?? since) >= since),
    );
  }

  async openWith(subfolder: string): Promise<string[]> {
    const open = (await this.catalogue()).rows.filter(({ status }) => status === 'open');
    return open.flatMap(({ id }) => (existsSync(join(this.place(id).folder, subfolder)) ? [id] : []));
  }

  /** Every change makes and removes the journal in this folder. */
  async stamp(): Promise<unknown> {
    return statSync(this.project.roles.local_state, { throwIfNoEntry: false })?.ctimeMs;
  }

  async shelves(): ReturnType<TaskStore['shelves']> {
    return { live: this.project.roles.tasks, archive: this.project.roles.archive };
  }

  async codeOf(): Promise<CodeMarks> {
    return {};
  }

  async pinned(hash: string): Promise<Pin | undefined> {
    return pinIn(readText(pinPath(this.project, hash)), hash);
  }

  transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.exclusively(async () => {
      const plan: Plan = { writes: [], appends: [], moves: [] };
      const last: (() => Promise<void>)[] = [];
      const write = (path: string, text: string) => plan.writes.push({ path, text });
      const result = await work({
        // Git carries these tasks together with their code.
        settle: () => undefined,
        finally: (more) => last.push(more),
        write,
        pin: (hash, pin) => write(...pinFile(this.project, hash, pin)),
        save: (change) => this.plan(change, plan),
        rebuild: (change) => planRebuild(this.project, this.layout, change, plan),
      });
      if (plan.appends.length > 0) noteSettings(this.project);
      this.checkout.journal.apply(plan);
      for (const more of last) await more();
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
      ...[record.workflow.hash, ...(record.former_workflows ?? [])].map((hash) => pinPath(this.project, hash)),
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

  changeClaim(id: string, decide: (present: Claim | undefined) => Lease | undefined): Promise<Claim | undefined> {
    return this.exclusively(() => this.claimed.change(id, decide));
  }

  async workers(): ReturnType<TaskStore['workers']> {
    return findWorkers(this.project);
  }

  async announce(presence: Presence | undefined): Promise<void> {
    announce(this.project, presence);
  }

  private reportPath(id: string, step: string): string {
    return inside(this.project.roles.local_state, `reports/${id}/${step}.md`);
  }

  async report(id: string, step: string): Promise<{ path: string; body: string | undefined }> {
    const path = this.reportPath(id, step);
    return { path, body: readText(path) };
  }

  async saveReport(id: string, step: string, body: string): Promise<string> {
    await this.exclusively(() => replaceFile(this.reportPath(id, step), body));
    return this.reportPath(id, step);
  }
}

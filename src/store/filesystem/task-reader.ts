import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import type { ConfigFile } from '../../generated/config.js';
import { type Project, readConfigText } from '../../project/project.js';
import { parseYaml } from '../../workflow/yaml.js';
import { type LoggedEvent, notFound, storeChanged, type TaskRow } from '../record.js';
import { inWorkOrder, needsPerson } from '../rows.js';
import type { Listing, StoredTask, TaskStore } from '../store.js';
import { Checkout } from './checkout.js';
import { holdsTask, Layout, type Place, RECORD_FILE } from './layout.js';
import { placesByParent, saveParents } from './parentage.js';
import { Survey } from './survey.js';
import { ifSound, parseRecord, readEvents, readRecord, RecordReader } from './task-files.js';
import { refreshIndex } from './task-index.js';

/** A command may have read the config before a move, and come to the lock after it. */
function refuseIfMoved({ root }: Project): void {
  const text = readConfigText(root);
  const config = text.includes('postgres') ? (parseYaml(text).value as ConfigFile | null | undefined) : undefined;
  if (config?.settings?.storage?.backend === 'postgres') throw storeChanged();
}

/** Reads tasks, and takes the lock only when what it finds looks wrong, which is how a change in progress looks. */
export class TaskReader {
  protected readonly layout: Layout;
  /** The last listing since the lock changed hands. */
  private listed: Survey | undefined;
  private families: Map<string | null, Place[]> | undefined;
  private readonly records = new RecordReader();

  constructor(
    protected readonly project: Project,
    protected readonly checkout = new Checkout(project),
  ) {
    this.layout = new Layout(project.roles);
  }

  get recovered(): boolean {
    return this.checkout.recovered;
  }

  protected async exclusively<T>(work: () => T | Promise<T>): Promise<T> {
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

  protected place(id: string): Place {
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
}

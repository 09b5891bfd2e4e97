import { statSync } from 'node:fs';
import { OwlError } from '../../errors.js';
import type { Pin } from '../../generated/pin.js';
import { inside } from '../../project/containment.js';
import { namesIn, readText, replaceFile } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { noteSettings } from '../../project/settings.js';
import { pinIn, type TaskRow } from '../record.js';
import type { Claim, CodeMarks, Lease, Presence, StoredTask, TaskChange, TaskStore, Transaction } from '../store.js';
import { ClaimFiles } from './claims.js';
import type { Plan } from './journal.js';
import { planRebuild, salvageLines } from './rebuild.js';
import { render } from './task-files.js';
import { TaskReader } from './task-reader.js';
import { announce, findWorkers } from './workers.js';

const pinPath = ({ roles }: Project, hash: string) => inside(roles.control, `machines/${hash}.json`);

export const pinFile = (project: Project, hash: string, pin: Pin) =>
  [pinPath(project, hash), `${JSON.stringify(pin, null, 2)}\n`] as const;

/** Tasks as files. Use one instance for one call. */
export class FilesystemStore extends TaskReader implements TaskStore {
  private claimFiles: ClaimFiles | undefined;

  salvage(id: string): Promise<string[]> {
    return this.exclusively(() => salvageLines(this.layout, id));
  }

  async *candidates(labels: string[] = []): AsyncIterable<TaskRow> {
    const claimed = new Set(this.claimed.all().flatMap(({ task_id, is_live }) => (is_live ? [task_id] : [])));
    yield* (await this.catalogue()).candidates(labels, claimed);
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

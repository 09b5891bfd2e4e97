// The store of files as a move sees it. The caller holds the checkout's lock.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { inside, portable } from '../../project/containment.js';
import { namesIn, replaceFile } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { cannotMove, type Parcel } from '../parcel.js';
import type { Claim } from '../store.js';
import { ClaimFiles } from './claims.js';
import { Layout, type Place } from './layout.js';
import { damaged } from './task-files.js';
import { readFolder, writeFolder } from './transfer-folder.js';

function reportsIn(folder: string): Map<string, Buffer> {
  const names = namesIn(folder).filter((name) => name.endsWith('.md'));
  return new Map(names.map((name) => [basename(name, '.md'), readFileSync(join(folder, name))]));
}

function rename(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

/** Where a move puts what it takes out of use. The folder is made with its first file. */
export class Backup {
  readonly folder: string;
  /** The versions of files that gave way to another, for a person to look at. */
  readonly setAside: string[] = [];

  constructor(
    private readonly project: Project,
    at: string,
  ) {
    this.folder = inside(project.roles.local_state, `backup/move-${at.replace(/\W/g, '')}`);
  }

  /** Takes a file or folder out of the project, if it is there. */
  take(path: string): string {
    const kept = join(this.folder, portable(this.project.root, path));
    if (existsSync(path)) rename(path, kept);
    return kept;
  }

  keep(id: string, name: string, body: Buffer): void {
    const path = inside(this.folder, `set-aside/${id}/${name}`);
    replaceFile(path, body);
    this.setAside.push(path);
  }
}

export class Shelves {
  /** Each task's folder, by its id. */
  readonly folders = new Map<string, string>();
  private readonly layout: Layout;
  private readonly claims: ClaimFiles;
  private readonly claimed: Map<string, Claim>;
  private readonly reports: string;
  private readonly stage: string;
  private readonly staged: { id: string; to: string; claim: Claim | undefined; others: string[] }[] = [];

  constructor(private readonly project: Project) {
    this.layout = new Layout(project.roles);
    this.claims = new ClaimFiles(project);
    this.claimed = new Map(this.claims.all().map((claim) => [claim.task_id, claim]));
    this.reports = inside(project.roles.local_state, 'reports');
    this.stage = inside(project.roles.local_state, 'move');
    for (const { id, folder } of this.layout.held()) {
      const twin = this.folders.get(id);
      if (twin) throw damaged(id, folder, `the task is also in ${twin}.`);
      this.folders.set(id, folder);
    }
  }

  /** A task without the artifacts outside its folder, which only its workflow can find. */
  read(place: Place, reports = join(this.reports, place.id)): Parcel {
    const contents = readFolder(place);
    const at = contents.record.snapshot.context.archived_at;
    if (at && basename(place.folder) !== place.id) contents.form.archived = { at, name: basename(place.folder) };
    return { ...contents, outside: new Map(), reports: reportsIn(reports), claim: this.claimed.get(place.id) };
  }

  private destination({ record, form: { archived } }: Parcel): string {
    if (!archived || archived.at !== record.snapshot.context.archived_at)
      return this.layout.destination(record, this.layout.liveFolder(record.id));
    if (Layout.archivedId(archived.name) === record.id && basename(archived.name) === archived.name)
      return inside(this.project.roles.archive, archived.name);
    throw cannotMove(`"${archived.name}" is no name for the folder of ${record.id}.`, 'Clear its form in owl_tasks.');
  }

  /** Writes a task where nothing finds it yet, with `others` for files of the project, and reads it back. */
  prepare(parcel: Parcel, others: Map<string, Buffer>): Parcel {
    const { id } = parcel.record;
    const [folder, reports] = [inside(this.stage, id), join(this.stage, 'reports', id)];
    writeFolder(folder, parcel);
    for (const [step, body] of parcel.reports) replaceFile(inside(reports, `${step}.md`), body);
    for (const [at, body] of [...others.values()].entries()) replaceFile(`${folder}.${at}`, body);
    this.staged.push({ id, to: this.destination(parcel), claim: parcel.claim, others: [...others.keys()] });
    return { ...this.read({ id, folder }, reports), outside: parcel.outside, claim: parcel.claim };
  }

  /** Puts what was prepared in its place. A task's folder comes last, so one that is there is whole. */
  async install(backup: Backup, onTask: (done: number, total: number) => Promise<void>): Promise<void> {
    for (const [done, { id, to, claim, others }] of this.staged.entries()) {
      const [folder, reports, present] = [join(this.stage, id), join(this.stage, 'reports', id), this.folders.get(id)];
      for (const name of namesIn(reports)) rename(join(reports, name), inside(this.reports, `${id}/${name}`));
      for (const [at, path] of others.entries()) rename(`${folder}.${at}`, path);
      if (claim ?? this.claimed.has(id)) await this.claims.put(id, claim);
      if (present) backup.take(present);
      // Someone wrote to a path that they had been given before the tasks left.
      if (namesIn(to).length > 0) backup.setAside.push(backup.take(to));
      rename(folder, to);
      await onTask(done + 1, this.staged.length);
    }
  }

  discard(): void {
    rmSync(this.stage, { recursive: true, force: true });
  }
}

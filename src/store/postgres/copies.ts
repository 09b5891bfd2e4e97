// The files of tasks as this checkout has them, where agents read and write them.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashArtifact } from '../../artifact/hash.js';
import { OwlError } from '../../errors.js';
import type { TaskRecord } from '../../generated/task.js';
import { limits } from '../../limits.js';
import { inside, isWithin, portable } from '../../project/containment.js';
import { ifPresent, removeFile, replaceFile } from '../../project/files.js';
import { COPIES, ensurePrivateFolder, type Project } from '../../project/project.js';
import type { Workflow } from '../../workflow/workflow.js';
import { Checkout } from '../filesystem/checkout.js';
import type { LoggedEvent } from '../record.js';
import { slotPath } from '../slot-path.js';
import { type Hashes, readNote, textOf, writeNote } from './copy-note.js';
import type { Database } from './database.js';
import { filesOf, hashBytes, isOutside, type StoredFile } from './file-table.js';

/** A file that could not be an artifact counts as an edit. */
function localCopy(path: string): { hash?: string; body?: Buffer } {
  const stats = ifPresent(() => statSync(path));
  if (!stats) return {};
  if (!stats.isFile() || stats.size > limits.artifactBytes) return { hash: 'other' };
  const body = readFileSync(path);
  return { hash: hashBytes(body), body };
}

export class Copies {
  readonly root: string;

  constructor(
    private readonly project: Project,
    private readonly database: Database,
    private readonly workflowOf: (record: TaskRecord) => Promise<Workflow | undefined>,
  ) {
    this.root = inside(project.root, COPIES);
  }

  folderOf(id: string): string {
    return inside(this.root, id);
  }

  /** Which file of which task a path is, if any. */
  placeOf(path: string): Omit<StoredFile, 'body'> | undefined {
    const [task_id = '', ...rest] = portable(this.root, path).split('/');
    return isWithin(this.root, path) ? { task_id, name: rest.join('/') } : undefined;
  }

  /** A task's artifacts, each with its path here and its name in the database. */
  async slotsOf(record: TaskRecord) {
    const folder = this.folderOf(record.id);
    return [...((await this.workflowOf(record))?.artifacts.values() ?? [])].map((slot) => {
      const path = slotPath(this.project.roles, { record, folder }, slot);
      const statuses = slot.creators.map((step) => record.snapshot.value.steps[step]);
      const name = isWithin(folder, path) ? portable(folder, path) : `/${slot.key}`;
      return { key: slot.key, path, name, isAtWork: statuses.includes('running'), isDue: statuses.includes('ready') };
    });
  }

  /** Brings each copy up to date, unless it was edited here. `stored` only shows whether there is anything to do. */
  async refresh(record: TaskRecord, stored: Hashes): Promise<void> {
    const { id, title, snapshot } = record;
    const header = { id, title, archived: snapshot.context.archived_at !== undefined };
    const before = readNote(join(this.root, id));
    const isThere = (name: string) => isOutside(name) || existsSync(join(this.root, id, name));
    if (textOf(before) === textOf({ ...header, files: stored }) && Object.keys(stored).every(isThere)) return;

    const bases = before.files;
    const hasFiles = Object.keys({ ...stored, ...bases }).length > 0;
    const slots = new Map((hasFiles ? await this.slotsOf(record) : []).map((slot) => [slot.name, slot]));
    // Read after the note, these are at least as new as what it names.
    const held = Object.fromEntries(Object.entries(bases).filter(([name]) => isThere(name)));
    const fetched = hasFiles ? await filesOf(this.database, id, held) : [];
    const files = new Map(fetched.map((file) => [file.name, file]));

    const isDone = await new Checkout(this.project).exclusively(() => {
      if (textOf(readNote(this.folderOf(id))) !== textOf(before)) return false;
      ensurePrivateFolder(this.root);
      const next = { ...bases };
      for (const name of new Set([...files.keys(), ...Object.keys(bases)])) {
        const [slot, file] = [slots.get(name), files.get(name)];
        const path = isOutside(name) ? snapshot.value.task === 'open' && slot?.path : inside(this.folderOf(id), name);
        const local = path ? localCopy(path).hash : file?.hash;
        // Deleting a copy fetches it again, except that a step may withdraw its own output.
        const isWithdrawn = (slot?.isAtWork ?? false) || slot?.isDue || isOutside(name);
        const isOutdated = file?.hash === bases[name] ? !local && !isWithdrawn : !local || local === bases[name];
        if (path && local !== file?.hash) {
          if (!isOutdated || file?.body === null) continue;
          if (file) replaceFile(path, file.body);
          else removeFile(path);
        }
        next[name] = file?.hash;
      }
      writeNote(this.folderOf(id), { ...header, files: next });
      return true;
    });
    if (!isDone) await this.refresh(record, stored);
  }

  /** Notes that these copies are stored now. Otherwise they would pass for local edits once another machine moves on. */
  async noteStored(files: StoredFile[]): Promise<void> {
    if (files.length === 0) return;
    await new Checkout(this.project).exclusively(() => {
      for (const { task_id, name, body } of files) {
        const folder = this.folderOf(task_id);
        const note = readNote(folder);
        writeNote(folder, {
          id: task_id,
          title: '',
          archived: false,
          ...note,
          files: { ...note.files, [name]: body && hashBytes(body) },
        });
      }
    });
  }

  /**
   * What a change takes along: the artifacts that it hands in, as they were checked. Drafts and ticked boxes go too,
   * unless another machine has stored a newer text.
   */
  async outgoing(record: TaskRecord, events: LoggedEvent[], stored: Hashes): Promise<StoredFile[]> {
    const bases = readNote(this.folderOf(record.id)).files;
    return (await this.slotsOf(record)).flatMap(({ key, name, path, isAtWork }) => {
      const { hash, body } = localCopy(path);
      const accepted = record.snapshot.context.artifacts[key]?.hash;
      const isAccepted = accepted === (body ? hashArtifact(new TextDecoder().decode(body)) : (hash ?? null));
      const isHandedIn =
        accepted !== undefined &&
        events.some((event) => 'artifacts' in event && event.artifacts?.[key]?.hash === accepted);
      if (isHandedIn && !isAccepted) throw new OwlError('busy', `${path} changed while it was being handed in.`);
      const isDraft = body && (isAtWork || isAccepted) && !isOutside(name) && bases[name] === stored[name];
      return hash !== stored[name] && (isHandedIn || isDraft) ? [{ task_id: record.id, name, body }] : [];
    });
  }
}

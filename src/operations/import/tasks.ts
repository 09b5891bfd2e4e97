import { basename, dirname, join } from 'node:path';
import { attempt, OwlError } from '../../errors.js';
import type { Pin } from '../../generated/pin.js';
import type { TaskRecord } from '../../generated/task.js';
import { outwardStatus, type TaskStatus } from '../../machine/state.js';
import { inside, portable } from '../../project/containment.js';
import { namesIn } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { holdsTask, Layout, type Place } from '../../store/filesystem/layout.js';
import { readRecord } from '../../store/filesystem/task-files.js';
import type { TaskChange } from '../../store/store.js';
import type { Session } from '../session.js';
import { type Trees, treesForImport } from './baseline.js';
import type { Conversion } from './conversion.js';
import { History } from './history.js';
import { ancestorsOf, dropFalseLinks } from './relations.js';
import { holdsRubyTask, readRubyTask, type RubyTask } from './ruby-task.js';
import type { TaskWorkflows } from './task-workflow.js';
import { unconvertible } from './values.js';

export interface ImportedTask {
  change: TaskChange;
  pin: Pin;
  from: string;
  to: string;
}

/** The tasks that an earlier import or this Owl made. */
function soundRecords(places: Place[]): TaskRecord[] {
  return places
    .map((place) => attempt(() => readRecord(place)))
    .flatMap((read) => (read instanceof OwlError ? [] : read));
}

async function readAll(session: Session, conversion: Conversion, workflows: TaskWorkflows, places: Place[]) {
  const { root, roles } = session.project;
  const folders = new Map<string, string[]>();
  for (const { id, folder } of places) folders.getOrInsert(id, []).push(folder);
  const histories = new Map<string, History>();
  for (const place of places.filter(holdsRubyTask)) {
    const { id, folder } = place;
    await conversion.attempt(folder, () => {
      const twin = folders.get(id)?.find((other) => other !== folder);
      if (twin) throw unconvertible(`${portable(root, twin)} has the same id. Give one of them another.`);
      const remark = conversion.remarkOn(id);
      const isArchived = dirname(inside(root, folder)) === roles.archive;
      const task = readRubyTask(place, isArchived ? basename(folder).slice(0, 10) : undefined, remark);
      histories.set(id, new History(session, task, workflows.of(task, remark), remark));
    });
  }
  return histories;
}

/** Ruby Owl found a task by its file, and this Owl finds it by its folder's name. */
function reportMisnamed({ roles }: Project, conversion: Conversion, places: Place[]): void {
  const found = new Set(places.map(({ folder }) => folder));
  const forms = [
    [roles.tasks, '<id>'],
    [roles.archive, '<date>-<id>-<slug>'],
  ] as const;
  for (const [parent, form] of forms) {
    for (const folder of namesIn(parent).map((name) => join(parent, name))) {
      if (!found.has(folder) && holdsRubyTask({ folder }))
        conversion.left_out.push({ path: portable(conversion.root, folder), reason: `Name its folder ${form}.` });
    }
  }
}

function remarkOnPlace(conversion: Conversion, task: RubyTask, { change, from, to }: ImportedTask): void {
  const remark = conversion.remarkOn(task.id);
  const { value, context } = change.record.snapshot;
  const why = task.parent_id ? ', since a child lies in the archive only when finished and with its parent' : '';
  if (from !== to) remark(`It moves to ${portable(conversion.root, to)}${why}.`);
  if (value.task === 'open' && context.archived_at)
    remark(`It is open in the archive. If its work is committed, close it: owl task abandon ${task.id}`);
}

/** Works out the record and the log of each task that is still Ruby Owl's. A dry run does not look at git. */
export async function convertTasks(
  session: Session,
  conversion: Conversion,
  workflows: TaskWorkflows,
  isDryRun: boolean,
): Promise<ImportedTask[]> {
  const layout = new Layout(session.project.roles);
  const places = layout.places().filter(({ folder }) => holdsTask(folder));
  const histories = await readAll(session, conversion, workflows, places);
  reportMisnamed(session.project, conversion, places);
  if (histories.size === 0) return [];
  const tasks = new Map([...histories].map(([id, { task }]) => [id, task]));
  const records = soundRecords(places.filter((place) => !holdsRubyTask(place)));
  const isComposite = new Map<string, boolean | undefined>([
    ...places.map(({ id }) => [id, undefined] as const),
    ...records.map(({ id, workflow }) => [id, workflow.kind === 'composite_task'] as const),
    ...[...histories].map(([id, { pinned }]) => [id, pinned.workflow.kind === 'composite_task'] as const),
  ]);
  dropFalseLinks(conversion, tasks, isComposite);

  const trees: Trees = isDryRun ? {} : await treesForImport(session);
  const children = new Map<string | undefined, Record<string, TaskStatus>>();
  const noteChild = (parent: string | undefined, id: string, status: TaskStatus) =>
    (children.getOrInsert(parent, {})[id] = status);
  for (const { id, parent_id, snapshot } of records) noteChild(parent_id, id, outwardStatus(snapshot));
  // A parent is told of its children before its own steps, and a child follows its parent into the archive.
  const depthOf = ({ task }: History) => ancestorsOf(task, tasks).size;
  const retold: History[] = [];
  for (const history of [...histories.values()].sort((a, b) => depthOf(b) - depthOf(a))) {
    const { id, folder, parent_id } = history.task;
    await conversion.attempt(folder, async () => {
      await history.retell(children.get(id) ?? {}, trees);
      noteChild(parent_id, id, history.actor.snapshot.value.task);
      retold.unshift(history);
    });
  }
  const inArchive = new Map(records.map(({ id, snapshot }) => [id, snapshot.context.archived_at !== undefined]));
  const imported: ImportedTask[] = [];
  for (const history of retold) {
    const { task, pinned } = history;
    await conversion.attempt(task.folder, () => {
      if (inArchive.get(task.parent_id ?? '') ?? task.archived_at) history.archive();
      const change = history.change();
      const to = layout.destination(change.record, task.folder);
      if (to !== task.folder && namesIn(to).length)
        throw unconvertible(`It has to move to ${to}, which holds other files.`);
      const entry = { change, pin: pinned.pin, from: task.folder, to };
      inArchive.set(task.id, change.record.snapshot.context.archived_at !== undefined);
      remarkOnPlace(conversion, task, entry);
      imported.push(entry);
    });
  }
  return imported.sort((a, b) => a.change.record.id.localeCompare(b.change.record.id, 'en', { numeric: true }));
}

import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, OwlError } from '../../errors.js';
import type { TaskRecord } from '../../generated/task.js';
import { parseJson } from '../../json.js';
import { inside } from '../../project/containment.js';
import { ifPresent, readText } from '../../project/files.js';
import { inFile } from '../../workflow/problem.js';
import { parseYaml } from '../../workflow/yaml.js';
import { leadsTo, type LoggedEvent, recordIn } from '../record.js';
import type { TaskChange } from '../store.js';
import { TASK_ID } from '../task-id.js';
import { LOG_FILE, type Place, RECORD_FILE } from './layout.js';

export function damaged(id: string, file: string, reason: string, line = 1): OwlError {
  return new OwlError('task_damaged', `${id} is damaged: ${file}:${line}: ${reason}`, {
    details: { task_id: id, file, line },
  });
}

function readStored(id: string, file: string): string {
  try {
    const text = readText(file);
    if (text !== undefined) return text;
  } catch (error) {
    throw error instanceof OwlError ? damaged(id, file, error.message) : error;
  }
  throw damaged(id, file, 'the file is missing.');
}

function logLines({ id, folder }: Place): string[] {
  return readStored(id, join(folder, LOG_FILE))
    .split('\n')
    .filter((line) => line.trim());
}

export function parseRecord(file: string, text = readText(file) ?? ''): Partial<TaskRecord> | undefined {
  // A formatter may have saved the JSON as other YAML.
  return recordIn(file, parseJson(text) ?? inFile(file, () => parseYaml(text)).value);
}

/** Reads a record, and checks that it is the one to which its log leads. */
export function readRecord(place: Place): TaskRecord {
  const { id, folder } = place;
  const file = join(folder, RECORD_FILE);
  const text = readStored(id, file);
  const record = parseRecord(file, text);
  if (!record?.last_event || record.id !== id) {
    const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<<'));
    throw conflict < 0
      ? damaged(id, file, "it is not this task's record.")
      : damaged(id, file, 'it has a merge conflict.', conflict + 1);
  }
  const lines = logLines(place);
  if (leadsTo(record, lines.length, lines.at(-1) ?? '')) return record;
  throw damaged(id, file, `it does not agree with ${LOG_FILE}. One of them was edited or merged.`);
}

/** What `read` finds, unless the files are damaged or from a newer Owl. */
export function ifSound(read: () => TaskRecord): TaskRecord | undefined {
  const record = attempt(read);
  return record instanceof OwlError ? undefined : record;
}

/** Every change makes the log longer, so two within one tick of the clock still differ. */
function stampOf({ folder }: Place): string {
  const stats = [RECORD_FILE, LOG_FILE].map((name) => ifPresent(() => statSync(join(folder, name))));
  return stats.map((file) => [file?.size, file?.ino, file?.ctimeMs]).join();
}

/** Reads records. A parent's grows with its children, and each of them asks for it, so it is kept until it changes. */
export class RecordReader {
  private readonly parents = new Map<string, { stamp?: string; record: TaskRecord }>();

  read(place: Place): TaskRecord {
    const known = this.parents.get(place.id);
    // Taken first, so that a change in between makes the stamp stale, and never the record.
    const stamp = known && stampOf(place);
    if (known && known.stamp === stamp) return known.record;
    const record = readRecord(place);
    if (record.workflow.kind === 'composite_task') this.parents.set(place.id, { stamp, record });
    return record;
  }
}

export function readEvents(place: Place): LoggedEvent[] {
  return logLines(place).map((line, position) => {
    const event = parseJson(line) as LoggedEvent | undefined;
    if (!event?.type) throw damaged(place.id, join(place.folder, LOG_FILE), 'the line is not an event.', position + 1);
    return event;
  });
}

export const renderRecord = (record: TaskRecord) => `${JSON.stringify(record, null, 2)}\n`;
export const renderEvents = (events: LoggedEvent[]) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

/** What a change writes to the record, and adds to the log. */
export function render(folder: string, { record, events }: TaskChange) {
  const log = inside(folder, LOG_FILE);
  const earlier = readText(log) ?? '';
  const added = (earlier && !earlier.endsWith('\n') ? '\n' : '') + renderEvents(events);
  return {
    write: { path: inside(folder, RECORD_FILE), text: renderRecord(record) },
    append: { path: log, text: added },
    earlier,
  };
}

/** Whose child a damaged task is, as far as either of its files still says. */
export function parentInLog({ folder }: Place): string | undefined {
  const texts = [LOG_FILE, RECORD_FILE].map((name) => ifPresent(() => readFileSync(join(folder, name), 'latin1')));
  return new RegExp(`"?parent_id"?: ?"?(${TASK_ID.source})`).exec(texts.join())?.[1];
}

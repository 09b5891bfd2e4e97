import { randomBytes } from 'node:crypto';
import { OwlError } from '../errors.js';
import type { Pin } from '../generated/pin.js';
import type { TaskRecord } from '../generated/task.js';
import { hashText } from '../hash.js';
import { parseJson } from '../json.js';
import {
  awaitsPromotion,
  isClosed,
  type Snapshot,
  type StepStatus,
  type TaskEvent,
  type TaskStatus,
} from '../machine/state.js';
import type { TaskChange } from './store.js';

const FORMAT = 1;

/** A worker that has been silent for longer counts as gone. */
export const WORKER_SILENCE_SECONDS = 30;

/** The last event of each change has `state`, which ties the log to the record that it led to. */
export type LoggedEvent = TaskEvent & { id: string; state?: string };

function stateHash({ id, last_event, ...state }: TaskRecord): string {
  return hashText(JSON.stringify(state));
}

export const notFound = (id: string) =>
  new OwlError('task_not_found', `There is no task ${id}.`, { details: { task_id: id } });

export const storeChanged = () => new OwlError('busy', 'The project changed its store while this command ran.');

/** A stored record as far as it can be read. `name` says where it is from. */
export function recordIn(name: string, parsed: unknown): Partial<TaskRecord> | undefined {
  const record = parsed && typeof parsed === 'object' ? (parsed as Partial<TaskRecord>) : undefined;
  if (Number(record?.format) > FORMAT)
    throw new OwlError('format_too_new', `${name} has format ${String(record?.format)}, and this Owl reads ${FORMAT}.`);
  return record;
}

/** Whether a log of so many lines, which ends with this one, leads to the record. */
export function leadsTo(record: Partial<TaskRecord>, length: number, lastLine: string): record is TaskRecord {
  const last = parseJson(lastLine) as LoggedEvent | undefined;
  return (
    length === record.last_event?.seq &&
    last?.id === record.last_event.id &&
    last.state === stateHash(record as TaskRecord)
  );
}

export function pinHash(pin: Pin): string {
  return hashText(JSON.stringify(pin));
}

/** A pin's text, if it is the one that its hash names. */
export function pinIn(text: string | undefined, hash: string): Pin | undefined {
  const pin = parseJson(text ?? '') as Pin | undefined;
  return pin && pinHash(pin) === hash ? pin : undefined;
}

/** What describes a task, as opposed to its state. */
export type Header = Omit<TaskRecord, 'last_event' | 'snapshot'>;

export function headerAfter(id: string, header: Header | undefined, event: TaskEvent): Header | undefined {
  if (event.type === 'task.created') {
    const { title, slug, parent_id, slice, workflow, at, priority = 0, labels = [], blocked_by = [] } = event;
    return {
      format: FORMAT,
      id,
      title,
      slug,
      parent_id,
      slice,
      workflow,
      priority,
      labels,
      blocked_by,
      created_at: at,
    };
  }
  if (event.type === 'task.migrated' && header) {
    return {
      ...header,
      workflow: event.workflow,
      former_workflows: [...new Set([...(header.former_workflows ?? []), header.workflow.hash])],
    };
  }
  if (event.type !== 'task.updated' || !header) return header;
  const {
    title = header.title,
    priority = header.priority,
    labels = header.labels,
    blocked_by = header.blocked_by,
  } = event;
  return { ...header, title, priority, labels, blocked_by };
}

/** Gives events that the machine took their ids, and makes the record that follows from them. */
export function changeOf(
  id: string,
  before: { header?: Header; seq: number },
  taken: TaskEvent[],
  snapshot: Snapshot,
  lastId?: string,
): TaskChange {
  const events = taken.map((event): LoggedEvent => ({ id: randomBytes(9).toString('base64url'), ...event }));
  const header = taken.reduce((earlier, event) => headerAfter(id, earlier, event), before.header);
  const last = events.at(-1);
  if (!header || !last) throw new Error('A change needs a created task and an event.');
  last.id = lastId ?? last.id;
  const record = { ...header, last_event: { seq: before.seq + events.length, id: last.id, at: last.at }, snapshot };
  last.state = stateHash(record);
  return { record, events };
}

export interface Progress {
  done: number;
  total: number;
  pct: number;
}

/** A task as every command shows it. */
export interface TaskSummary {
  id: string;
  title: string;
  workflow: string;
  kind: TaskRecord['workflow']['kind'];
  status: TaskStatus;
  parent_id: string | null;
  priority: number;
  labels: string[];
  blocked_by: string[];
  created_at: string;
  archived_at: string | null;
  progress: Progress;
  /** The steps that are neither pending nor settled. */
  at: Record<string, StepStatus>;
}

export interface TaskRow extends TaskSummary {
  closed?: true;
  unpromoted?: true;
  /** Whether it has changed code, or may be doing so. */
  coding?: true;
}

export function summaryOf(record: TaskRecord, { value, context } = record.snapshot): TaskSummary {
  const steps = Object.entries(value.steps);
  const done = steps.filter(([, status]) => status === 'done' || status === 'skipped').length;
  return {
    id: record.id,
    title: record.title,
    workflow: record.workflow.id,
    kind: record.workflow.kind,
    status: value.task,
    parent_id: record.parent_id ?? null,
    priority: record.priority,
    labels: record.labels,
    blocked_by: record.blocked_by,
    created_at: record.created_at,
    archived_at: context.archived_at ?? null,
    progress: { done, total: steps.length, pct: Math.round((done / steps.length) * 1000) / 10 },
    at:
      value.task === 'open'
        ? Object.fromEntries(steps.filter(([, status]) => !['pending', 'done', 'skipped'].includes(status)))
        : {},
  };
}

export function rowOf(record: TaskRecord, snapshot = record.snapshot): TaskRow {
  const { context } = snapshot;
  const coding = context.spans !== undefined || Object.values(context.steps).some(({ running }) => running);
  return {
    ...summaryOf(record, snapshot),
    ...(isClosed(context) && { closed: true }),
    ...(awaitsPromotion(snapshot) && { unpromoted: true }),
    ...(coding && { coding }),
  };
}

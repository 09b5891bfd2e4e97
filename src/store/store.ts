import type { Pin } from '../generated/pin.js';
import type { TaskRecord } from '../generated/task.js';
import type { OwlError } from '../errors.js';
import type { LoggedEvent, TaskRow } from './record.js';

export interface StoredTask {
  record: TaskRecord;
  /** Where its artifacts are. */
  folder: string;
}

/** New events of one task, and its record after them. */
export interface TaskChange {
  record: TaskRecord;
  events: LoggedEvent[];
}

export interface Claim {
  task_id: string;
  /** Only the holder has the token itself. */
  token_hash: string;
  by: string;
  ttl_seconds: number;
  expires_at: string;
}

export interface Listing {
  rows: TaskRow[];
  damaged: { task_id: string; parent_id?: string; error: OwlError }[];
}

/** All that is put into a transaction takes effect when its work returns, or none of it does. */
export interface Transaction {
  save(change: TaskChange): void;
  pin(hash: string, pin: Pin): void;
  /** Replaces a damaged task's record and whole log. `events` holds all of them. */
  rebuild(change: TaskChange): void;
  /** Writes a file of the project, such as a published document. */
  write(path: string, text: string): void;
}

export interface TaskStore {
  /** Whether this call found an interrupted change, and took it back. */
  readonly recovered: boolean;
  /** The ids that start with `prefix`, or just the one that equals it. */
  find(prefix: string): Promise<string[]>;
  has(id: string): Promise<boolean>;
  /** Throws `task_not_found`, or `task_damaged` if the record and its log disagree. */
  load(id: string): Promise<StoredTask>;
  events(id: string): Promise<LoggedEvent[]>;
  /** A task's events, and its record as far as that can be read, whether or not they agree. */
  history(id: string): Promise<{ events: LoggedEvent[]; record: Partial<TaskRecord> | undefined }>;
  /** Every task's id. Unlike `list`, it writes no cache. */
  ids(): Promise<string[]>;
  /** The lines of a task's log, whatever state it is in. */
  salvage(id: string): Promise<string[]>;
  list(options?: { fresh?: boolean }): Promise<Listing>;
  pinned(hash: string): Promise<Pin | undefined>;

  /** Runs `work` while nothing else changes the tasks that it loads. */
  transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** The files of the project that saving `change` would leave, with their texts. */
  preview(change: TaskChange): Promise<Map<string, string>>;
  /** Where a new task's artifacts will be. */
  folderFor(id: string): string;
  /** Every file or folder of the project that holds or held this task's state. */
  pathsOf(task: StoredTask): string[];

  claim(id: string): Promise<Claim | undefined>;
  claims(): Promise<Claim[]>;
  /** Replaces a task's claim by what `decide` returns, with no other change in between. */
  changeClaim(id: string, decide: (present: Claim | undefined) => Claim | undefined): Promise<void>;

  report(id: string, step: string): Promise<{ path: string; body: string | undefined }>;
  saveReport(id: string, step: string, body: string): Promise<string>;
}

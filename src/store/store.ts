import type { Pin } from '../generated/pin.js';
import type { TaskRecord } from '../generated/task.js';
import type { OwlError } from '../errors.js';
import type { Catalogue } from './catalogue.js';
import type { LoggedEvent, TaskRow } from './record.js';

export interface StoredTask {
  record: TaskRecord;
  /** Where its artifacts are. */
  folder: string;
  /** The checkout that last worked on it. Only a store that several checkouts share keeps one. */
  home?: { isHere: boolean; host: string; hasCode: boolean; excused: boolean };
}

/** New events of one task, and its record after them. */
export interface TaskChange {
  record: TaskRecord;
  events: LoggedEvent[];
}

export interface Lease {
  /** Only the holder has the token itself. */
  token_hash: string;
  by: string;
  ttl_seconds: number;
}

/** Its times are by the store's clock. */
export interface Claim extends Lease {
  task_id: string;
  expires_at: string;
  is_live: boolean;
}

export interface Listing {
  rows: TaskRow[];
  damaged: { task_id: string; parent_id?: string; error: OwlError }[];
}

/** How to recognise a task's change to a file in another checkout. It holds hashes, and no code. */
export interface FileMark {
  before: string | null;
  after: string | null;
  added?: string[];
  removed?: string[];
  /** Taken from a tree that no event has, whose edits may be undone unseen. The next event with a tree renews it. */
  provisional?: true;
}

export type CodeMarks = Record<string, FileMark>;

/** What a worker says of itself. */
export interface Presence {
  name: string;
  agent: string;
  labels: string[];
  state: 'working' | 'idle' | 'held_up';
  task?: { id: string; title: string; step_id: string | null };
  /** Why it is not working. */
  why?: string;
}

export interface Worker extends Presence {
  /** Since its last sign of life, by the store's clock. */
  silent_seconds: number;
}

/** All that is put into a transaction takes effect when its work returns, or none of it does. */
export interface Transaction {
  /** Saves a change, with the artifacts that its events hand in. */
  save(change: TaskChange): void;
  pin(hash: string, pin: Pin): void;
  /** Replaces a damaged task's record and whole log. `events` holds all of them. */
  rebuild(change: TaskChange): void;
  /** Writes a file of the project, such as a published document, or of a task that the transaction loads or saves. */
  write(path: string, text: string): void;
  /** Makes this checkout a task's home. What is left out stays as it was. */
  settle(id: string, code: { marks?: CodeMarks; excused?: boolean }): void;
  /** Runs `work` once the changes are made, and before anyone else can act on them. */
  finally(work: () => Promise<void>): void;
}

export interface TaskStore {
  /** Whether this call found an interrupted change, and took it back. */
  readonly recovered: boolean;
  /** The ids that start with `prefix`, or just the one that equals it. Past ten, some may be left out. */
  find(prefix: string): Promise<string[]>;
  has(id: string): Promise<boolean>;
  /** Throws `task_not_found`, or `task_damaged` if the record and its log disagree. Its files are in place afterwards. */
  load(id: string): Promise<StoredTask>;
  /** A task's children in the order of work, and the ids of those that cannot be read. */
  children(id: string): Promise<{ tasks: StoredTask[]; damaged: string[] }>;
  events(id: string): Promise<LoggedEvent[]>;
  /** A task's events, and its record as far as that can be read, whether or not they agree. */
  history(id: string): Promise<{ events: LoggedEvent[]; record: Partial<TaskRecord> | undefined }>;
  /** The lines of a task's log, whatever state it is in. */
  salvage(id: string): Promise<string[]>;
  pinned(hash: string): Promise<Pin | undefined>;
  codeOf(id: string): Promise<CodeMarks>;

  /** Every task's id. Unlike `list`, it writes no cache. */
  ids(): Promise<string[]>;
  /**
   * `fresh` reads every task itself, in place of what is kept about it. With `linkedTo`, it may leave out the tasks to
   * which no chain of dependencies, parents and children leads from those.
   */
  list(options?: { fresh?: boolean; linkedTo?: string[] }): Promise<Listing>;
  catalogue(): Promise<Catalogue>;
  /**
   * The unclaimed, unblocked tasks with these labels that may have work, the most important first. Within a
   * transaction, no other one is offered the same task.
   */
  candidates(labels?: string[]): AsyncIterable<TaskRow>;
  /** Whether any task is open, and how many wait for a person. */
  census(): Promise<{ anyOpen: boolean; waiting: number }>;
  /** The tasks that have worked on this checkout's code, and were not archived as finished before `since`. */
  coders(since: string): Promise<TaskRow[]>;
  /** The open tasks that have files in this folder of their own. */
  openWith(subfolder: string): Promise<string[]>;
  /** Differs once a task has changed. It costs the same at any number of tasks. */
  stamp(): Promise<unknown>;
  /** Puts every task's files in place, and returns the folders that hold the live and the archived ones. */
  shelves(): Promise<{ live: string; archive: string }>;

  /** Runs `work` while nothing else changes the family of the first task that it loads, or the links that it lists. */
  transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** The files of the project that saving `change` would leave, with their texts. */
  preview(change: TaskChange): Promise<Map<string, string>>;
  /** Where a new task's artifacts will be. */
  folderFor(id: string): string;
  /** Every file or folder of the project that holds or held this task's state. */
  pathsOf(task: StoredTask): string[];

  claim(id: string): Promise<Claim | undefined>;
  claims(): Promise<Claim[]>;
  /**
   * Replaces a task's claim by what `decide` returns, with no other change in between. A lease runs from now, and the
   * present claim itself stays as it is.
   */
  changeClaim(id: string, decide: (present: Claim | undefined) => Lease | undefined): Promise<Claim | undefined>;

  /** The workers of all checkouts, without those that have fallen silent. */
  workers(): Promise<Worker[]>;
  /** Gives a sign of life for this checkout's worker, or with nothing says that it has ended. */
  announce(presence: Presence | undefined): Promise<void>;

  /** `path` is where the report lies, in a store of files. */
  report(id: string, step: string): Promise<{ path?: string; body: string | undefined }>;
  saveReport(id: string, step: string, body: string): Promise<string | undefined>;
}

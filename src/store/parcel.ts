// A whole task on its way from one store to the other.
import { OwlError } from '../errors.js';
import type { TaskRecord } from '../generated/task.js';
import type { LoggedEvent } from './record.js';
import type { Claim } from './store.js';

/** What only a folder has. A database keeps it, so that a move back restores every byte. */
export interface Form {
  /** The folder's name in the archive, which holds the title of that day. */
  archived?: { at: string; name: string };
  executable?: string[];
  emptyFolders?: string[];
  /** A record or log that was saved in another style, with the hash of the plain text that it stands for. */
  restyled?: Record<string, { plain: string; base64: string }>;
}

export interface Parcel {
  record: TaskRecord;
  events: LoggedEvent[];
  /** By their paths inside the task's folder. */
  files: Map<string, Buffer>;
  /** The artifacts that lie outside the folder, by their keys. */
  outside: Map<string, Buffer>;
  /** By their steps. */
  reports: Map<string, Buffer>;
  claim: Claim | undefined;
  form: Form;
}

export const PARTS = ['files', 'outside', 'reports'] as const;

/** How much is read, written and verified at a time. */
const BATCH = { tasks: 250, bytes: 16 * 1024 * 1024 };

/** Groups items as they come. A batch ends with the item that fills it. */
export function* batchesOf<T>(items: Iterable<T>, bytesOf: (item: T) => number, most = BATCH.tasks): Generator<T[]> {
  let [batch, bytes]: [T[], number] = [[], 0];
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    if (batch.length < most && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

export const cannotMove = (reason: string, fix: string, details?: Record<string, unknown>) =>
  new OwlError('move_failed', `Nothing was moved. ${reason}`, { fix, details });

import { OwlError } from '../../errors.js';
import type { Project } from '../../project/project.js';
import type { Checkout } from '../../store/filesystem/checkout.js';
import type { Backup, Shelves } from '../../store/filesystem/transfer.js';
import { stampOf } from '../../store/filesystem/transfer-folder.js';
import type { Parcel } from '../../store/parcel.js';
import type * as Postgres from '../../store/postgres/transfer.js';
import type { Session } from '../session.js';

/** What a move in either direction works with. Both stores are locked. */
export interface Crossing {
  session: Session;
  project: Project;
  checkout: Checkout;
  shelves: Shelves;
  tables: Postgres.Tables;
  draftsOf: typeof Postgres.draftsOf;
  backup: Backup;
  force: boolean;
  copied: Tally;
  /** Shows progress, and keeps the transaction alive. */
  progress: (doing: string, done: number, total: number) => Promise<void>;
}

export class Tally {
  tasks = 0;
  events = 0;
  files = 0;

  add({ events, files, outside }: Parcel): void {
    this.tasks++;
    this.events += events.length;
    this.files += files.size + outside.size;
  }
}

export const changedMeanwhile = (what: string) =>
  new OwlError('busy', `Nothing was moved: ${what} changed during the move.`);

/** `stamps` has each folder's stamp from before it was read. */
export async function refuseEdits({ progress }: Crossing, stamps: Map<string, string>): Promise<void> {
  let done = 0;
  for (const [folder, stamp] of stamps) {
    if (stampOf(folder) !== stamp) throw changedMeanwhile(folder);
    await progress('Looking for late edits', ++done, stamps.size);
  }
}

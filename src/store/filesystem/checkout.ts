import { join } from 'node:path';
import { inside } from '../../project/containment.js';
import { ensurePrivateFolder, type Project } from '../../project/project.js';
import { Journal, type Plan } from './journal.js';
import { withLock } from './lock.js';

/** A checkout's files under its one lock, which is held only while a change is decided and written. */
export class Checkout {
  /** Whether an interrupted change was found, and taken back. */
  recovered = false;
  locked = false;
  readonly journal: Journal;

  constructor(private readonly project: Project) {
    this.journal = new Journal(project.root, join(project.roles.local_state, 'journal.json'));
  }

  async exclusively<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.locked) return work();
    return withLock(inside(ensurePrivateFolder(this.project.roles.local_state), 'lock'), async () => {
      this.locked = true;
      try {
        this.recovered ||= this.journal.interrupted;
        this.journal.recover();
        return await work();
      } finally {
        this.locked = false;
      }
    });
  }

  /** Writes all the files that `work` names, or none. */
  change<T>(work: (write: (path: string, text: string) => void) => T | Promise<T>): Promise<T> {
    return this.exclusively(async () => {
      const writes: Plan['writes'] = [];
      const result = await work((path, text) => writes.push({ path, text }));
      this.journal.apply({ writes, appends: [], moves: [] });
      return result;
    });
  }
}

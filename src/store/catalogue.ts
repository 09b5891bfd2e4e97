import type { TaskRow } from './record.js';
import type { Listing } from './store.js';

/** The tasks that are not closed, in the order of work, or with `archived` the archive, the newest first. */
export interface Selection {
  archived?: boolean;
  /** As stored, which for a task that follows its children may be behind. */
  status?: string;
  workflow?: string;
  priority?: number;
  labels?: string[];
  parent?: string;
  dependency?: string;
  followsChildren?: boolean;
  /** Only tasks whose parent, if any, is not there. */
  isTop?: true;
}

/** Answers questions about many tasks with no more rows than are asked for. */
export interface Catalogue {
  /** The damaged tasks: all of them where they have no row, and else those among the rows that are shown. */
  damage(shown: { id: string }[]): Promise<Listing['damaged']>;
  select(selection: Selection, limit?: number): Promise<{ rows: TaskRow[]; total: number }>;
  rowOf(id: string): Promise<TaskRow | undefined>;
  childrenOfAll(ids: string[]): Promise<TaskRow[]>;
  /** The first tasks that wait for a person, and how many steps wait in all the tasks. */
  inbox(limit?: number): Promise<{ rows: TaskRow[]; decisions: number }>;
}

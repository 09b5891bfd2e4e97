import type { Catalogue, Selection } from '../catalogue.js';
import type { TaskRow } from '../record.js';
import {
  blockersIn,
  byParent,
  decisionsIn,
  followsChildren,
  hasOwnWork,
  inWorkOrder,
  isIn,
  isUnfinished,
  needsPerson,
  orderOf,
} from '../rows.js';
import type { Listing } from '../store.js';

/** Answers from one listing what a database answers from its indexes. */
export class Survey implements Listing, Catalogue {
  private families: Map<string | null, TaskRow[]> | undefined;

  constructor(
    readonly rows: TaskRow[],
    readonly damaged: Listing['damaged'],
  ) {}

  async damage(): ReturnType<Catalogue['damage']> {
    return this.damaged;
  }

  childrenOf(id: string): TaskRow[] {
    return ((this.families ??= byParent(this.rows)).get(id) ?? []).toSorted(inWorkOrder);
  }

  async childrenOfAll(ids: string[]): Promise<TaskRow[]> {
    return ids.flatMap((id) => this.childrenOf(id));
  }

  async rowOf(id: string): Promise<TaskRow | undefined> {
    return this.rows.find((row) => row.id === id);
  }

  async select(selection: Selection, limit?: number): ReturnType<Catalogue['select']> {
    const ids = selection.isTop && new Set(this.rows.map(({ id }) => id));
    const rows = this.rows.filter(isIn(selection)).filter(({ parent_id }) => !ids?.has(parent_id ?? ''));
    return { rows: rows.sort(orderOf(selection)).slice(0, limit), total: rows.length };
  }

  async inbox(limit?: number): ReturnType<Catalogue['inbox']> {
    const rows = this.rows.filter(needsPerson).sort(inWorkOrder);
    return { rows: rows.slice(0, limit), decisions: rows.reduce((sum, row) => sum + decisionsIn(row), 0) };
  }

  candidates(labels: string[], claimed: Set<string>): TaskRow[] {
    const blockersOf = blockersIn(this.rows);
    const isReleased = (row: TaskRow) => {
      const children = followsChildren(row) ? this.childrenOf(row.id) : [];
      return children.length > 0 && !children.some(isUnfinished);
    };
    return this.rows
      .filter((row) => (hasOwnWork(row) || isReleased(row)) && !claimed.has(row.id))
      .filter((row) => labels.every((label) => row.labels.includes(label)) && blockersOf(row).length === 0)
      .sort(inWorkOrder);
  }
}

import type { TaskRow } from '../record.js';
import { blockersIn, byParent, followsChildren, hasOwnWork, inWorkOrder, isUnfinished } from '../rows.js';
import type { Listing } from '../store.js';

/** Answers from one listing what a database answers from its indexes. */
export class Survey implements Listing {
  private families: Map<string | null, TaskRow[]> | undefined;

  constructor(
    readonly rows: TaskRow[],
    readonly damaged: Listing['damaged'],
  ) {}

  childrenOf(id: string): TaskRow[] {
    return ((this.families ??= byParent(this.rows)).get(id) ?? []).toSorted(inWorkOrder);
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

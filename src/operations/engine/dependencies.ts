import { OwlError } from '../../errors.js';
import type { TaskRow } from '../../store/record.js';
import { byParent } from '../../store/rows.js';

export type Node = Pick<TaskRow, 'id' | 'parent_id' | 'blocked_by'>;

/**
 * Finds the way by which a task that waits for `dependency` waits for itself. A task waits for its dependencies, for
 * those of its ancestors, and for its children.
 */
export function cyclesIn(rows: Node[]): (task: string, dependency: string) => string[] | undefined {
  const nodes = new Map(rows.map((row) => [row.id, row]));
  const children = byParent([...nodes.values()]);
  const lineage = (id: string) => {
    const found = new Set([id]);
    for (const member of found) found.add(nodes.get(member)?.parent_id ?? id);
    return [...found];
  };
  return (task, dependency) => {
    const reachedFrom = new Map<string, string | undefined>([[dependency, undefined]]);
    for (const id of reachedFrom.keys()) {
      const above = lineage(id);
      if (above.includes(task)) {
        const way: string[] = [];
        for (let link: string | undefined = id; link; link = reachedFrom.get(link)) way.unshift(link);
        return [task, ...way];
      }
      const awaited = [
        ...above.flatMap((member) => nodes.get(member)?.blocked_by ?? []),
        ...(children.get(id) ?? []).map((child) => child.id),
      ];
      for (const next of awaited) if (!reachedFrom.has(next)) reachedFrom.set(next, id);
    }
    return undefined;
  };
}

export function refuseCycle(rows: Node[], task: Node, dependency: string): void {
  const cycle = cyclesIn([...rows, task])(task.id, dependency);
  if (cycle)
    throw new OwlError('dependency_cycle', `These tasks would wait for each other: ${cycle.join(' -> ')}.`, {
      details: { cycle },
    });
}

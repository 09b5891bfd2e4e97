import { OwlError } from '../../errors.js';
import type { TaskRow } from '../../store/record.js';
import { byParent } from '../../store/rows.js';

export type Node = Pick<TaskRow, 'id' | 'parent_id' | 'blocked_by'>;

/** Who waits for whom. A task waits for its dependencies, for those of its ancestors, and for its children. */
function linksOf(rows: Node[]) {
  const nodes = new Map(rows.map((row) => [row.id, row]));
  const children = byParent([...nodes.values()]);
  const lineage = (id: string) => {
    const found = new Set([id]);
    for (const member of found) found.add(nodes.get(member)?.parent_id ?? id);
    return [...found];
  };
  const awaitedBy = (id: string) => [
    ...lineage(id).flatMap((member) => nodes.get(member)?.blocked_by ?? []),
    ...(children.get(id) ?? []).map((child) => child.id),
  ];
  return { lineage, awaitedBy };
}

type Edge = [from: string, to: string];

/** Drops each edge that nothing leads to, again and again, which leaves the cycles and what lies behind them. */
function withoutSources(edges: Edge[]): Edge[] {
  const incoming = new Map<string, number>();
  const outgoing = new Map<string, string[]>();
  for (const [from, to] of edges) {
    outgoing.getOrInsert(from, []).push(to);
    incoming.set(to, (incoming.get(to) ?? 0) + 1);
  }
  const sources = new Set(outgoing.keys()).difference(incoming);
  for (const id of sources)
    for (const to of outgoing.get(id) ?? []) {
      incoming.set(to, (incoming.get(to) ?? 0) - 1);
      if (incoming.get(to) === 0) sources.add(to);
    }
  return edges.filter(([from]) => !sources.has(from));
}

/** The tasks that lie on a cycle or between two. A search from every task would take quadratic time on a long chain. */
export function entangled(rows: Node[]): Set<string> {
  const { awaitedBy } = linksOf(rows);
  const ids = new Set(rows.flatMap(({ id, parent_id }) => [id, parent_id ?? id]));
  const edges = [...ids].flatMap((id) => awaitedBy(id).map((other): Edge => [id, other]));
  return new Set(withoutSources(withoutSources(edges).map(([from, to]) => [to, from])).flat());
}

/** Finds the way by which a task that waits for `dependency` waits for itself. */
export function cyclesIn(rows: Node[]): (task: string, dependency: string) => string[] | undefined {
  const { lineage, awaitedBy } = linksOf(rows);
  return (task, dependency) => {
    const reachedFrom = new Map<string, string | undefined>([[dependency, undefined]]);
    for (const id of reachedFrom.keys()) {
      if (lineage(id).includes(task)) {
        const way: string[] = [];
        for (let link: string | undefined = id; link; link = reachedFrom.get(link)) way.unshift(link);
        return [task, ...way];
      }
      for (const next of awaitedBy(id)) if (!reachedFrom.has(next)) reachedFrom.set(next, id);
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

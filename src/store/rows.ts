// What can be told from tasks' rows alone. It only narrows a search: each task's machine decides.
import type { Selection } from './catalogue.js';
import type { TaskRow } from './record.js';

export const waitsForPerson = (status: string) => status === 'awaiting_approval' || status === 'stopped';

export const needsPerson = ({ at }: TaskRow) => Object.values(at).some(waitsForPerson);

/** How many of its steps wait for a person. */
export const decisionsIn = ({ at }: TaskRow) => Object.values(at).filter(waitsForPerson).length;

/** Whether those that depend on the task still wait. */
export const isUnfinished = ({ status, unpromoted }: TaskRow) => status === 'open' || unpromoted === true;

export const hasOwnWork = ({ closed, unpromoted, at }: TaskRow) =>
  !closed && (unpromoted ?? !Object.values(at).every(waitsForPerson));

/** Whether what its children do can change a task without an event of its own. */
export const followsChildren = ({ kind, closed, status }: TaskRow) =>
  kind === 'composite_task' && !closed && status !== 'abandoned';

/** The most important first, then the oldest. */
export function inWorkOrder(a: Pick<TaskRow, 'priority' | 'created_at' | 'id'>, b: typeof a): number {
  return (
    b.priority - a.priority ||
    (a.created_at < b.created_at ? -1 : a.created_at > b.created_at ? 1 : a.id < b.id ? -1 : 1)
  );
}

const newestFirst = (a: TaskRow, b: TaskRow) =>
  (a.archived_at === b.archived_at ? a.id < b.id : (a.archived_at ?? '') < (b.archived_at ?? '')) ? 1 : -1;

export const orderOf = ({ archived }: Selection) => (archived ? newestFirst : inWorkOrder);

/** All of a selection that one row can tell. */
export const isIn = (selection: Selection) => (row: TaskRow) =>
  (selection.archived ? row.archived_at !== null : !row.closed) &&
  (selection.status ?? row.status) === row.status &&
  (selection.workflow ?? row.workflow) === row.workflow &&
  (selection.priority ?? row.priority) === row.priority &&
  (selection.parent ?? row.parent_id) === row.parent_id &&
  (selection.followsChildren === undefined || selection.followsChildren === followsChildren(row)) &&
  (selection.dependency === undefined || row.blocked_by.includes(selection.dependency)) &&
  (selection.labels ?? []).every((label) => row.labels.includes(label));

export function byParent<Row extends Pick<TaskRow, 'parent_id'>>(rows: Row[]): Map<string | null, Row[]> {
  return Map.groupBy(rows, (row) => row.parent_id);
}

/** For each listed task, the unfinished tasks that it or an ancestor depends on. */
export function blockersIn(rows: TaskRow[]): (row: TaskRow) => string[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  const holdsUp = (id: string) => {
    const row = byId.get(id);
    return !row || isUnfinished(row);
  };
  return (row) => {
    if (!row.parent_id) return row.blocked_by.filter(holdsUp);
    const lineage = new Set([row]);
    for (const member of lineage) lineage.add(byId.get(member.parent_id ?? '') ?? row);
    return [...lineage].flatMap(({ blocked_by }) => blocked_by.filter(holdsUp));
  };
}

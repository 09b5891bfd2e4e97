import type { Catalogue } from '../../store/catalogue.js';
import { rowOf, type TaskRow } from '../../store/record.js';
import { byParent, followsChildren } from '../../store/rows.js';
import type { Session } from '../session.js';
import { loadRow } from './load.js';

/** Every task's present row, by itself and under its parent. */
export interface Kin {
  rows: TaskRow[];
  children: Map<string | null, TaskRow[]>;
}

export async function kinOf(session: Session): Promise<Kin> {
  const { rows: stored } = await session.store.list();
  const rows = await withNews(session, stored, byParent(stored));
  return { rows, children: byParent(rows) };
}

/** How many rows a page holds, or undefined for all. */
export const lengthOf = ({ limit = 50, all }: { limit?: number; all?: boolean }) => (all ? undefined : limit);

export async function allUpToDate(session: Session, catalogue: Catalogue, rows: TaskRow[]): Promise<TaskRow[]> {
  const children = byParent(await catalogue.childrenOfAll(rows.filter(followsChildren).map(({ id }) => id)));
  return withNews(session, rows, children);
}

async function withNews(session: Session, rows: TaskRow[], children: Kin['children']): Promise<TaskRow[]> {
  const present: TaskRow[] = [];
  for (const row of rows) present.push(children.has(row.id) ? await upToDate(session, row, { children }) : row);
  return present;
}

/** A parent's stored row may be behind: its children have all finished, or it has finished and they may not have. */
export async function upToDate(session: Session, row: TaskRow, { children }: Pick<Kin, 'children'>): Promise<TaskRow> {
  const own = followsChildren(row) ? (children.get(row.id) ?? []) : [];
  if (own.length === 0) return row;
  const isWaiting = Object.keys(row.at).length === 0 && row.status === 'open';
  const task = isWaiting && own.some(({ status }) => status === 'open') ? undefined : await loadRow(session, row);
  return task ? rowOf(task.record, task.snapshot) : row;
}

import type { Card } from '../../machine/card.js';
import { awaitsPromotion } from '../../machine/state.js';
import type { TaskRow } from '../../store/record.js';
import type { Session } from '../session.js';
import { isOthers } from './claims.js';
import { blockersIn } from './dependencies.js';
import { inWorkOrder, type Kin, kinOf, restore, unlessBroken } from './load.js';
import { isWork, ownCard, promotionCard } from './next-card.js';
import type { Task } from './task.js';

export const waitsForPerson = (status: string) => status === 'awaiting_approval' || status === 'stopped';

export function loadRow(session: Session, { id }: TaskRow, kin: Kin): Promise<Task | undefined> {
  return unlessBroken(session.store.load(id).then((stored) => restore(session, stored, { kin })));
}

/** Whether a parent's stored row may be behind: its children have all finished, or it has finished and they may not have. */
export function mayBeBehind(row: TaskRow, { children }: Kin): boolean {
  if (row.kind !== 'composite_task' || row.closed || row.status === 'abandoned') return false;
  const own = children.get(row.id) ?? [];
  const isWaiting = Object.keys(row.at).length === 0 && row.status === 'open';
  return own.length > 0 && !(isWaiting && own.some(({ status }) => status === 'open'));
}

/** The unclaimed tasks that have work for an agent, the most important first. The rows only narrow the search: each task's machine decides. */
export async function* availableTasks(
  session: Session,
  kin?: Kin,
  accepts: (row: TaskRow) => boolean = () => true,
): AsyncGenerator<{ task: Task; card: Card }> {
  kin ??= await kinOf(session);
  const known = kin;
  const claimed = new Set(
    (await session.store.claims()).filter((claim) => isOthers(session, claim)).map(({ task_id }) => task_id),
  );
  const blockersOf = blockersIn(kin.rows);
  const mayHaveWork = (row: TaskRow) =>
    row.unpromoted ?? (mayBeBehind(row, known) || !Object.values(row.at).every(waitsForPerson));
  for (const row of kin.rows
    .filter((row) => !row.closed && !claimed.has(row.id) && accepts(row) && mayHaveWork(row))
    .sort(inWorkOrder)) {
    const task = blockersOf(row).length === 0 ? await loadRow(session, row, kin) : undefined;
    const card = task && (awaitsPromotion(task.snapshot) ? promotionCard(task.id) : await ownCard(task));
    if (task && card && isWork(card)) yield { task, card };
  }
}

import type { Card } from '../../machine/card.js';
import { awaitsPromotion } from '../../machine/state.js';
import type { TaskRow } from '../../store/record.js';
import type { Session } from '../session.js';
import { loadRow } from './load.js';
import { isWork, ownCard, promotionCard } from './next-card.js';
import type { Task } from './task.js';

/** The unclaimed tasks that have work for an agent, the most important first. The store only narrows the search: each task's machine decides. */
export async function* availableTasks(
  session: Session,
  labels: string[] = [],
  accepts: (row: TaskRow) => boolean = () => true,
): AsyncGenerator<{ task: Task; card: Card }> {
  for await (const row of session.store.candidates(labels)) {
    const task = accepts(row) ? await loadRow(session, row) : undefined;
    const card = task && (awaitsPromotion(task.snapshot) ? promotionCard(task.id) : await ownCard(task));
    if (task && card && isWork(card)) yield { task, card };
  }
}

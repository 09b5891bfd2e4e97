import { OwlError } from '../../../errors.js';
import type { Card } from '../../../machine/card.js';
import { awaitsPromotion, outwardStatus } from '../../../machine/state.js';
import { loadTask } from '../../../operations/engine/load.js';
import { isWork, nextCard, ownCard, promotionCard } from '../../../operations/engine/next-card.js';
import type { Presence } from '../../../store/store.js';
import { stoppable } from '../../../system/process-group.js';
import { reading } from '../context.js';
import type { Hold } from '../hold.js';
import { takeTurn } from '../turn.js';

/** Takes a claimed task as far as it goes, and returns its last card. Its children are left for any worker to claim. */
export async function visit(hold: Hold, onCard: (task: NonNullable<Presence['task']>) => void): Promise<Card> {
  const { run, task: id } = hold;
  const { max_minutes } = run.spending.limits;
  const now = () => Date.now() - (run.worker?.outages.totalMs ?? 0);
  const began = now();
  const clock = setInterval(() => {
    if (now() - began < max_minutes * 60_000) return;
    run.stop.abort(new OwlError('limit_exceeded', `It has taken more than --max-minutes ${max_minutes}.`));
  }, 200);
  try {
    for (let isFirst = true; ; isFirst = false) {
      run.stop.signal.throwIfAborted();
      const { card, title } = await reading(run, async (session) => {
        const task = await loadTask(session, id);
        const own = await ownCard(task);
        const open = task.children.filter(({ snapshot }) => outwardStatus(snapshot) === 'open').length;
        const isWaiting = own.blocker === 'composite_with_unready_children' && open > 0;
        // Only the next card names a model, and it is a child's where the task has no work of its own.
        const next = isWork(own)
          ? await nextCard(task)
          : isWaiting
            ? { ...own, why: `Its open children (${open}) come first.` }
            : own;
        return { title: task.record.title, card: isFirst && awaitsPromotion(task.snapshot) ? promotionCard(id) : next };
      });
      if (!isWork(card)) return card;
      onCard({ id, title, step_id: card.step_id });
      await stoppable(run.stop.signal, () => takeTurn(hold, card));
    }
  } finally {
    clearInterval(clock);
  }
}

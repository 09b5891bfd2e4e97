import { isError } from '../../errors.js';
import type { Card } from '../../machine/card.js';
import { isWork } from '../../operations/engine/next-card.js';
import { workdirOf } from '../../operations/engine/workspace.js';
import next from '../../operations/tasks/next.js';
import { call, type Run, sessionOf } from './context.js';
import { Hold } from './hold.js';
import { takeTurn } from './turn.js';

/** Asked with no token, a parent's card passes over the children that this run holds. */
export const cardOf = async (run: Run, task: string): Promise<Card> => (await call(run, next, { task })).action;

/** The checkout that a card's work changes. A promotion changes the parent's. */
async function checkoutOf(run: Run, { task_id, step_id }: Card): Promise<string> {
  const session = sessionOf(run);
  const { record } = await session.store.load(task_id ?? '');
  return workdirOf(session, step_id ? record : { parent_id: record.parent_id });
}

/**
 * Follows the cards of a task and its descendants until none has work. A checkout is a lane that one task uses at a
 * time, since Owl could not tell the changes of two agents in one folder apart.
 */
export async function followCards(root: Hold): Promise<void> {
  const { run } = root;
  const lanes = new Map<string, Promise<void>>();
  const taken = new Set<string>();
  // After a fault, the other agents finish the turn that they are in.
  const faults: unknown[] = [];
  const goesOn = () => faults.length === 0 && !run.stop.signal.aborted;
  let lanesEnded = 0;

  async function work(hold: Hold, first: Card): Promise<void> {
    if (!first.step_id) return goesOn() ? takeTurn(hold, first) : undefined;
    while (goesOn()) {
      const card = await cardOf(run, hold.task);
      if (!isWork(card) || card.task_id !== hold.task) return;
      await takeTurn(hold, card);
    }
  }

  async function enqueue(card: Card, id: string): Promise<void> {
    const checkout = await checkoutOf(run, card);
    const hold = id === root.task ? root : await new Hold(run, id).take();
    taken.add(id);
    const lane = (lanes.get(checkout) ?? Promise.resolve())
      .then(() => work(hold, card))
      .catch((fault: unknown) => void faults.push(fault))
      .then(async () => {
        if (hold !== root) await hold.release();
        taken.delete(id);
        if (lanes.get(checkout) === lane) lanes.delete(checkout);
        lanesEnded++;
      });
    lanes.set(checkout, lane);
  }

  for (;;) {
    const endedBefore = lanesEnded;
    try {
      const card = goesOn() && lanes.size < run.parallel ? await cardOf(run, root.task) : undefined;
      // A card that was read while a lane ended may be out of date.
      if (lanesEnded !== endedBefore) continue;
      if (card?.task_id && isWork(card) && !taken.has(card.task_id)) {
        await enqueue(card, card.task_id);
        continue;
      }
    } catch (fault) {
      // Another agent was quicker to claim the child.
      if (isError(fault, 'lease_held')) continue;
      faults.push(fault);
    }
    if (lanes.size === 0) break;
    await Promise.race(lanes.values());
  }
  run.stop.signal.throwIfAborted();
  if (faults.length > 0) throw faults[0];
}

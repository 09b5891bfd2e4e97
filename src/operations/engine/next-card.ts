import { bareCard, type Card, cardOf, type Circumstances } from '../../machine/card.js';
import { admitsChildren } from '../../machine/family.js';
import { awaitsPromotion, outwardStatus } from '../../machine/state.js';
import { readTierMap } from '../../project/tier-map.js';
import { driftedArtifacts } from './artifact-files.js';
import { isOthers } from './claims.js';
import type { Task } from './task.js';
import { upstreamOf, waitingOn } from './waiting.js';

export const isWork = ({ kind }: Card) => kind === 'dispatch_step' || kind === 'dispatch_judge';

export async function circumstancesOf(task: Task): Promise<Circumstances> {
  if (task.snapshot.value.task !== 'open') return { drifted: [], waiting_on: [] };
  const { session, record } = task;
  const upstream = await upstreamOf(session, record);
  const known = { drifted: driftedArtifacts(task), waiting_on: await waitingOn(session, record, upstream) };
  if (!task.stored.home || known.waiting_on.length > 0) return known;
  const { lackOf } = await import('./whereabouts.js');
  return { ...known, elsewhere: task.isElsewhere, lacking: await lackOf(task, upstream) };
}

/** A task's own card, whatever its children could do. */
export async function ownCard(task: Task, known?: Circumstances): Promise<Card> {
  return cardOf(task.id, task.workflow, task.snapshot, known ?? (await circumstancesOf(task)));
}

export function promotionCard(id: string): Card {
  return bareCard('dispatch_step', id, "The slice is done. Merge it into its parent's branch.", `owl promote ${id}`);
}

async function cardInFamily(task: Task, known?: Circumstances): Promise<Card> {
  const own = await ownCard(task, known);
  if (isWork(own) || own.kind === 'done' || !admitsChildren(task.workflow, task.snapshot)) return own;
  const open = new Set(task.children.filter(({ snapshot }) => outwardStatus(snapshot) === 'open').map(({ id }) => id));
  const waiting: Card[] = own.step_id ? [own] : [];
  let claimed = 0;
  for (const child of task.children) {
    if (!open.has(child.id) || child.record.blocked_by.some((id) => open.has(id))) continue;
    if (isOthers(task.session, await task.session.store.claim(child.id))) {
      claimed++;
      continue;
    }
    const card = awaitsPromotion(child.snapshot) ? promotionCard(child.id) : await cardInFamily(child);
    if (isWork(card)) return card;
    waiting.push(card);
  }
  const blocked = (why: string, command: string, blocker: string): Card => ({
    ...bareCard('stop_blocked', task.id, why, command),
    blocker,
  });
  if (waiting[0]) return waiting[0];
  if (task.damaged.length > 0)
    return blocked(`These children are damaged: ${task.damaged.join(', ')}.`, 'owl doctor --fix', 'task_damaged');
  if (open.size === 0) return own;
  return blocked(
    `The task waits for ${open.size} of its children, and other agents hold ${claimed}.`,
    `owl task tree ${task.id}`,
    'composite_with_unready_children',
  );
}

/** The one next action for a task. For a parent that waits, it is a child's. */
export async function nextCard(task: Task, known?: Circumstances): Promise<Card> {
  const card = await cardInFamily(task, known);
  const { parent_id } = task.record;
  if (card.kind === 'done' && parent_id && !card.command) return { ...card, command: `owl next ${parent_id}` };
  const model = isWork(card) && card.model_tier ? readTierMap(task.session.env)[card.model_tier] : undefined;
  return model ? { ...card, model } : card;
}

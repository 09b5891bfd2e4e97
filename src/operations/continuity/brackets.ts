import type { Card } from '../../machine/card.js';

const ADVICE = {
  fresh: 'Work at the usual pace.',
  moderate: "Read the task's goal and constraints again before you decide anything.",
  deep: 'Read only what you must, start nothing broad, and get a handoff ready.',
  critical: 'Bring the edit in hand to a safe stop, and write a handoff.',
};

export interface Headroom {
  left: number;
  bracket: keyof typeof ADVICE;
  advice: string;
}

/** Advice for an agent that has `left` percent of its context window free. */
export function headroomOf(left: number): Headroom {
  const bracket = left > 70 ? 'fresh' : left >= 40 ? 'moderate' : left >= 20 ? 'deep' : 'critical';
  return { left, bracket, advice: ADVICE[bracket] };
}

/** The card, with a handoff as its command. A finished task has nothing to hand off. */
export function towardsHandoff(card: Card): Card {
  if (!card.task_id || card.kind === 'done') return card;
  return {
    ...card,
    why: 'Too little context is left to go on. Hand off with --summary, --decision, --gap and --question, then end the session.',
    command: `owl handoff ${card.task_id}`,
  };
}

import { isError } from '../../../errors.js';
import { availableTasks } from '../../../operations/engine/choice.js';
import { isWork } from '../../../operations/engine/next-card.js';
import type { TaskRow } from '../../../store/record.js';
import { reading, type Run } from '../context.js';
import { Hold } from '../hold.js';
import { cardOf } from '../loop.js';

const FIRST_ASIDE_MS = 30_000;
const LONGEST_ASIDE_MS = 3_600_000;
const MOST_ASIDE = 1000;

/** Which task a worker takes next. */
export class Intake {
  /** The tasks that this worker could not go on with, which would otherwise come straight back. */
  private readonly aside = new Map<string, { ms: number; until: number; why: string }>();

  constructor(private readonly labels: string[]) {}

  /** Returns for how many seconds. It is twice as long each time. */
  setAside(id: string, why: string): number {
    const ms = Math.min(2 * (this.aside.get(id)?.ms ?? FIRST_ASIDE_MS / 2), LONGEST_ASIDE_MS);
    this.aside.delete(id);
    this.aside.set(id, { ms, until: Date.now() + ms, why });
    for (const oldest of [...this.aside.keys()].slice(0, -MOST_ASIDE)) this.aside.delete(oldest);
    return ms / 1000;
  }

  forget(id: string): void {
    this.aside.delete(id);
  }

  private isAside(id: string): boolean {
    return (this.aside.get(id)?.until ?? 0) > Date.now();
  }

  get passedOver(): string[] {
    return [...this.aside.keys()].filter((id) => this.isAside(id));
  }

  /** Why no task was taken. */
  whyIdle([occupant]: TaskRow[]): string {
    const last = this.passedOver.at(-1);
    const aside = last ? ` ${last} is set aside: ${this.aside.get(last)?.why ?? ''}` : '';
    if (occupant) return `The checkout holds uncommitted code of ${occupant.id}, which has to go on first.${aside}`;
    return `No task${this.labels.length > 0 ? ` labelled ${this.labels.join(' and ')}` : ''} has work for it.${aside}`;
  }

  /** Claims a task. While the code of `occupants` lies in the checkout, it can only be one of them. */
  async claim(run: Run, occupants: TaskRow[]): Promise<Hold | undefined> {
    for (const { id, labels } of occupants) {
      if (!this.labels.every((label) => labels.includes(label))) continue;
      const card = await cardOf(run, id);
      const hold = isWork(card) && card.task_id && !this.isAside(card.task_id) && (await tryHold(run, card.task_id));
      if (hold) return hold;
    }
    if (occupants.length > 0) return undefined;
    if (this.passedOver.length === 0) return Hold.next(run, this.labels).catch(unlessTaken);
    const id = await reading(run, async (session) => {
      for await (const { task } of availableTasks(session, this.labels, (row) => !this.isAside(row.id))) return task.id;
      return undefined;
    });
    return id ? tryHold(run, id) : undefined;
  }
}

const tryHold = (run: Run, id: string) => new Hold(run, id).take().catch(unlessTaken);

function unlessTaken(error: unknown): undefined {
  if (!isError(error, 'no_available_task', 'lease_held', 'task_done', 'task_abandoned')) throw error;
}

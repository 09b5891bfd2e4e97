import type { SessionOptions } from '../../operations/session.js';

/** One dispatch of a card, with or without an agent. */
export interface Turn {
  task_id: string;
  step_id: string | null;
  by: 'builder' | 'judge' | 'owl';
  /** The step's status afterwards, or `failed`, `promoted` or `cut_short`. */
  outcome: string;
  /** Why it failed. */
  reason?: string;
  seconds: number;
  usd?: number;
  log?: string;
}

const REDRAW_MS = 250;

/** The turns that have ended, and one live line for the agents at work. */
export class Progress {
  readonly turns: Turn[] = [];
  /** All turns, and those in which an agent got its step further, or did not. */
  readonly counts = { turns: 0, succeeded: 0, failed: 0 };
  private readonly working = new Map<() => string, number>();

  constructor(
    private readonly agent: string,
    private readonly onProgress: SessionOptions['onProgress'],
    private readonly onTurn: ((turn: Turn) => void) | undefined,
    /** How many of the last turns to keep. */
    private readonly kept = Infinity,
  ) {}

  ended(turn: Turn): void {
    if (this.turns.push(turn) > this.kept) this.turns.shift();
    this.counts.turns++;
    if (turn.by !== 'owl' && turn.outcome !== 'cut_short')
      this.counts[turn.outcome === 'failed' ? 'failed' : 'succeeded']++;
    this.onTurn?.(turn);
  }

  async during<T>(describe: () => string, work: () => Promise<T>): Promise<T> {
    this.working.set(describe, Date.now());
    const timer = setInterval(() => this.draw(), REDRAW_MS);
    this.draw();
    try {
      return await work();
    } finally {
      clearInterval(timer);
      this.working.delete(describe);
      this.draw();
    }
  }

  private draw(): void {
    this.onProgress?.({
      argv: [this.agent],
      elapsedMs: Date.now() - Math.min(Date.now(), ...this.working.values()),
      lastLine: [...this.working.keys()].map((describe) => describe()).join(' | '),
      ...(this.working.size === 0 && { ended: true }),
    });
  }
}

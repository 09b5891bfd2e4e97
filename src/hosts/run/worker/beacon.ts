import type { Presence } from '../../../store/store.js';
import { type Run, sessionOf } from '../context.js';
import type { Outages } from '../outage.js';

const BEAT_MS = 5000;
const TICK_MS = 500;

type Activity = Pick<Presence, 'state' | 'task' | 'why'>;

/** Tells the store what the worker is at: soon after it changes, and every few seconds as a sign of life. */
export class Beacon {
  private activity: Activity = { state: 'idle', why: 'It is starting.' };
  private sent = { text: '', at: 0 };
  private sending: Promise<unknown> | undefined;
  private readonly timer = setInterval(() => this.tick(), TICK_MS);

  constructor(
    private readonly run: Run,
    private readonly outages: Outages,
    private readonly identity: Omit<Presence, keyof Activity>,
  ) {}

  show(activity: Activity): void {
    this.activity = activity;
  }

  private tick(): void {
    const presence = { ...this.identity, ...this.activity };
    const text = JSON.stringify(presence);
    if (this.sending || (text === this.sent.text && Date.now() - this.sent.at < BEAT_MS)) return;
    this.sending = this.outages
      .observe(() => sessionOf(this.run).store.announce(presence))
      .then(() => (this.sent = { text, at: Date.now() }))
      // The next tick tries again, and the work itself meets any fault that lasts.
      .catch(() => undefined)
      .finally(() => (this.sending = undefined));
  }

  async end(): Promise<void> {
    clearInterval(this.timer);
    await this.sending;
    try {
      await sessionOf(this.run).store.announce(undefined);
    } catch {
      // A worker that falls silent disappears by itself.
    }
  }
}

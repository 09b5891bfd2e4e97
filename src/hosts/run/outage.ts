import { setTimeout } from 'node:timers/promises';
import { isError } from '../../errors.js';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 1500;
/** Longer than a holder of a claim takes to find the store again. */
const LONGEST_GRACE_MS = 5000;

/** Waits for about this long, so that a crowd does not move in step. Throws the reason of a stop. */
export async function pause(ms: number, stop: AbortSignal): Promise<void> {
  await setTimeout(ms * (0.7 + Math.random() * 0.6), undefined, { signal: stop }).catch(() => undefined);
  stop.throwIfAborted();
}

/** A worker's account of the times when its store was away. */
export class Outages {
  /** When the store was last found away. */
  lastSeen = 0;
  private graceUntil = 0;
  private since: number | undefined;
  private pastMs = 0;

  constructor(private readonly say: (news: string) => void) {}

  get totalMs(): number {
    return this.pastMs + (this.since === undefined ? 0 : Date.now() - this.since);
  }

  /** Tries `work` once, and notes what it shows of the store. */
  async observe<T>(work: () => Promise<T>): Promise<T> {
    const began = Date.now();
    try {
      const result = await work();
      if (this.since !== undefined && began >= this.lastSeen) {
        const lasted = Date.now() - this.since;
        this.pastMs += lasted;
        this.graceUntil = Date.now() + Math.min(lasted, LONGEST_GRACE_MS);
        this.since = undefined;
        this.say('The database is back.');
      }
      return result;
    } catch (error) {
      if (isError(error, 'store_unreachable')) {
        if (this.since === undefined) this.say(`${error.message} The worker waits for it.`);
        this.lastSeen = Date.now();
        this.since ??= began;
      }
      throw error;
    }
  }

  /** Claims may have run out during an outage. Their holders get the time to renew them before anyone claims anew. */
  async giveWay(probe: () => Promise<unknown>, stop: AbortSignal): Promise<void> {
    if (this.since !== undefined) await this.observe(probe);
    while (Date.now() < this.graceUntil) await pause(FIRST_PAUSE_MS, stop);
  }

  /** Repeats `work` until the store has answered it. */
  async outlast<T>(work: () => Promise<T>, stop: AbortSignal): Promise<T> {
    for (let ms = FIRST_PAUSE_MS, told = false; ; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
      try {
        return await this.observe(work);
      } catch (error) {
        if (!isError(error, 'store_unreachable', 'busy')) throw error;
        if (error.code === 'busy' && ms === LONGEST_PAUSE_MS && !told) {
          told = true;
          this.say(`${error.message} The worker tries again.`);
        }
        await pause(ms, stop);
      }
    }
  }
}

import { upkeepClaim } from '../../operations/engine/claims.js';
import claimTask from '../../operations/family/claim.js';
import releaseTask from '../../operations/family/release.js';
import type { Fields, Input, Operation } from '../../operations/operation.js';
import { call, type Run, sessionOf } from './context.js';

/** Short, so that a run that was killed does not keep its task for long. */
const LONGEST_SECONDS = 60;

/** The run's claim on one task, renewed until it is released. */
export class Hold {
  token: string | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly run: Run,
    readonly task: string,
    /** A claim that the caller holds already, and keeps. */
    private readonly lent?: string,
  ) {
    this.token = lent;
  }

  call<F extends Fields, Result extends object>(
    operation: Operation<F, Result>,
    input: Input<NoInfer<F>>,
    by?: string,
  ) {
    return call(this.run, operation, input, { token: this.token, ...(by && { by }) });
  }

  async take(): Promise<this> {
    const configured = this.run.project.config.settings.concurrency.claim_ttl_seconds;
    const ttl = this.lent ? configured : Math.min(configured, LONGEST_SECONDS);
    this.token = (await this.call(claimTask, { task: this.task, ttl })).token;
    // A renewal that fails is tried again, and a claim that is lost shows at the next change.
    const renew = () => void upkeepClaim(sessionOf(this.run, this.token), this.task, false).catch(() => undefined);
    this.timer ??= setInterval(renew, Math.min(ttl, LONGEST_SECONDS) * 250);
    return this;
  }

  async release(): Promise<void> {
    clearInterval(this.timer);
    // A claim that cannot be released is someone else's by now, or runs out by itself.
    if (this.token !== this.lent) await this.call(releaseTask, { task: this.task }).catch(() => undefined);
  }
}

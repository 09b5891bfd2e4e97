import { isOthers, leaseHeld, upkeepClaim } from '../../operations/engine/claims.js';
import claimTask from '../../operations/family/claim.js';
import releaseTask from '../../operations/family/release.js';
import { type Fields, type Input, invoke, type Operation } from '../../operations/operation.js';
import type { Project } from '../../project/project.js';
import { call, patiently, type Run, sessionOf } from './context.js';

/** Short, so that a run that was killed does not keep its task for long. */
const LONGEST_SECONDS = 60;

const configuredTtl = ({ project }: Run) => project.config.settings.concurrency.claim_ttl_seconds;
const shortTtl = (run: Run) => Math.min(configuredTtl(run), LONGEST_SECONDS);

function claim(run: Run, input: Input<typeof claimTask.input>, token?: string) {
  return patiently(run, async () => {
    await run.worker?.outages.giveWay(() => sessionOf(run).store.stamp(), run.stop.signal);
    return invoke(claimTask, input, { ...run.options, token });
  });
}

/** The run's claim on one task, renewed until it is released. */
export class Hold {
  token: string | undefined;
  /** How often an agent's failure was put down to a store that only the agent found away. */
  excuses = 0;
  private timer: NodeJS.Timeout | undefined;
  private renewal: Promise<unknown> | undefined;

  constructor(
    readonly run: Run,
    readonly task: string,
    /** A claim that the caller holds already, and keeps. */
    private readonly lent?: string,
  ) {
    this.token = lent;
  }

  /** Claims the most important task that has work. */
  static async next(run: Run, label: string[]): Promise<Hold> {
    const { task_id, token } = await claim(run, { next: true, label, ttl: shortTtl(run) });
    return new Hold(run, task_id).keep(token);
  }

  call<F extends Fields, Result extends object>(
    operation: Operation<F, Result>,
    input: Input<NoInfer<F>>,
    by?: string,
  ) {
    return call(this.run, operation, input, { token: this.token, ...(by && { by }) });
  }

  async take(): Promise<this> {
    const ttl = this.lent ? configuredTtl(this.run) : shortTtl(this.run);
    return this.keep((await claim(this.run, { task: this.task, ttl }, this.token)).token);
  }

  private keep(token: string): this {
    this.token = token;
    // An agent that spoils the config must not keep the claim from being renewed.
    const { project } = sessionOf(this.run);
    this.timer ??= setInterval(
      () => {
        // A renewal that fails is tried again, and a claim that is lost shows at the next change.
        this.renewal ??= patiently(this.run, () => this.renew(project))
          .catch(() => undefined)
          .finally(() => (this.renewal = undefined));
      },
      shortTtl(this.run) * 250,
    );
    return this;
  }

  /** A worker does not go on paying for an agent whose task is now another's. */
  private async renew(project: Project): Promise<void> {
    const { run, task, token } = this;
    const session = sessionOf(run, token, project);
    await upkeepClaim(session, task, false);
    const present = run.worker && (await session.store.claim(task));
    if (present && this.timer && token && token === this.token && isOthers(session, present))
      run.stop.abort(leaseHeld(present));
  }

  async release(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    // A claim that cannot be released is someone else's by now, or runs out by itself.
    if (this.token !== this.lent) await this.call(releaseTask, { task: this.task }).catch(() => undefined);
  }
}

import { OwlError } from '../../errors.js';
import { invalid } from '../../operations/operation.js';
import type { Config } from '../../project/config.js';
import type { Agent } from './agent.js';

export const defaults = { max_attempts: 50, max_minutes: 240, step_minutes: 60, max_usd: 25 };

type Limits = typeof defaults;

export function limitsOf(
  given: Partial<Record<keyof Limits, string | number>>,
  { settings }: Config,
  agent: Agent,
): Limits {
  if (given.max_usd !== undefined && !agent.driver?.reportsCost)
    throw invalid(
      `${agent.name} reports no cost, so --max-usd could not be kept.`,
      'Limit the run with --max-attempts or --max-minutes.',
    );
  const limits = { ...defaults, ...settings.run };
  for (const name of Object.keys(defaults) as (keyof Limits)[]) {
    limits[name] = Number(given[name] ?? limits[name]);
    if (!Number.isFinite(limits[name]) || limits[name] <= 0)
      throw invalid(`--${name.replace('_', '-')} must be a number above 0.`);
  }
  return limits;
}

export function ceilingReached(ceiling: keyof Limits, limit: number): OwlError {
  return new OwlError('run_stopped', `The run reached its ceiling: --${ceiling.replace('_', '-')} ${limit}.`, {
    details: { reason: ceiling, limit },
  });
}

/** What a run has used. */
export class Spending {
  attempts = 0;
  usd = 0;
  private readonly began = Date.now();
  private readonly shares = new Set<{ usd: number }>();
  private forgiven = 0;

  /** With `eachTask`, the limit on agents starts anew for each task that a worker takes. */
  constructor(
    readonly limits: Limits,
    private readonly eachTask = false,
  ) {}

  nextTask(): void {
    if (this.eachTask) this.forgiven = this.attempts;
  }

  get minutes(): number {
    return (Date.now() - this.began) / 60_000;
  }

  describe({ driver }: Agent): string {
    const { max_attempts, max_usd } = this.limits;
    return `--max-attempts ${max_attempts}${this.eachTask ? ' a task' : ''}${driver?.reportsCost ? ` and --max-usd ${max_usd}` : ''}`;
  }

  /** Throws once no further agent may start. */
  refuseMore(): void {
    const { max_attempts, max_usd } = this.limits;
    if (this.attempts - this.forgiven >= max_attempts) throw ceilingReached('max_attempts', max_attempts);
    if (this.usd >= max_usd) throw ceilingReached('max_usd', max_usd);
  }

  /**
   * Counts one more agent, and gives it its share of the money. Some hosts name their cost only at the end, so agents
   * that may work side by side split what is left beforehand.
   */
  async on<T>(abreast: number, work: (maxUsd: number) => Promise<T>): Promise<T> {
    const { max_usd } = this.limits;
    this.refuseMore();
    this.attempts++;
    const promised = [...this.shares].reduce((sum, { usd }) => sum + usd, 0);
    const share = { usd: Math.max(0.0001, (max_usd - this.usd - promised) / Math.max(1, abreast - this.shares.size)) };
    this.shares.add(share);
    try {
      return await work(share.usd);
    } finally {
      this.shares.delete(share);
    }
  }
}

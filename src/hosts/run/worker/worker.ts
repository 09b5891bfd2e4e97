import { type ErrorCode, OwlError } from '../../../errors.js';
import { stoppable } from '../../../system/process-group.js';
import { reading, type Run } from '../context.js';
import type { Hold } from '../hold.js';
import { type Outages, pause } from '../outage.js';
import { Beacon } from './beacon.js';
import { keepUp, occupants, openCoders } from './checkout.js';
import { Delivery } from './delivery.js';
import { Intake } from './intake.js';
import { visit } from './visit.js';

const POLL_MS = 700;
/** Not all that gives a task work shows in the store: a commit, a push or an edited artifact does not. */
const LOOK_MS = 10_000;
const FETCH_MS = 15_000;
const PUSH_MS = 10_000;
const HOST_FAULTS = 5;
/** So many tasks in a row on which every agent failed point at the agent. */
const FRUITLESS_TASKS = 3;
const LONGEST_REST_MS = 3_600_000;

/** The faults that no other task would escape. */
const FATAL: ErrorCode[] = ['run_stopped', 'store_refused', 'store_moved', 'config_invalid'];

/** Takes one task after another, until the run is stopped or cannot go on. */
export class Worker {
  /** How its visits to tasks ended. */
  readonly tasks = { done: 0, waiting: 0, set_aside: 0, taken_over: 0 };
  /** Why the last commit is still only in this checkout. */
  unpushed: string | undefined;
  private readonly intake: Intake;
  private readonly beacon: Beacon;
  private readonly delivery: Delivery;
  private hostFaults = 0;
  private fruitless = 0;
  private fetchedAt = 0;
  private behind: string | undefined;
  private told: string | undefined;

  constructor(
    private readonly run: Run,
    outages: Outages,
    private readonly say: (news: string) => void,
    identity: { name: string; labels: string[] },
  ) {
    this.intake = new Intake(identity.labels);
    this.delivery = new Delivery(run);
    this.beacon = new Beacon(run, outages, { ...identity, agent: run.agent.name });
  }

  async work(): Promise<never> {
    try {
      for (;;) await stoppable(this.run.stop.signal, () => this.round());
    } finally {
      await this.beacon.end();
    }
  }

  private async round(): Promise<void> {
    const { run } = this;
    run.stop.signal.throwIfAborted();
    // More commits on top of one that cannot be pushed would be stuck with it.
    if ((this.unpushed = await this.delivery.deliver())) return this.rest(this.unpushed, PUSH_MS);
    run.spending.nextTask();
    run.spending.refuseMore();
    const seen = await this.stamp();
    const coders = await reading(run, openCoders);
    const held = await reading(run, (session) => occupants(session, coders));
    // What came in would count as the work of a step that is under way, or void the evidence for uncommitted code.
    const isFree = held.length === 0 && !coders.some(({ at }) => Object.values(at).includes('running'));
    const isDue = isFree && Date.now() - this.fetchedAt > FETCH_MS;
    if (isDue) await this.keepUp();

    // A task can be ended by itself, by its time limit or a takeover.
    const own = { ...run, stop: new AbortController() };
    const relay = () => own.stop.abort(run.stop.signal.reason);
    run.stop.signal.throwIfAborted();
    run.stop.signal.addEventListener('abort', relay);
    try {
      const hold = await this.intake.claim(own, held);
      if (hold) await this.take(hold, isFree && !isDue);
      else await this.idle(this.intake.whyIdle(held), seen);
    } finally {
      run.stop.signal.removeEventListener('abort', relay);
    }
  }

  private async keepUp(): Promise<void> {
    this.fetchedAt = Date.now();
    const reason = await keepUp(this.run);
    const behind = reason && `The checkout cannot keep up with its upstream: ${reason}`;
    if (behind && behind !== this.behind) this.say(behind);
    this.behind = behind;
  }

  private async take(hold: Hold, mayBeBehind: boolean): Promise<void> {
    const { progress } = this.run;
    const before = { ...progress.counts };
    let fault: OwlError | undefined;
    try {
      this.told = undefined;
      if (mayBeBehind) await this.keepUp();
      this.delivery.expect(hold.task);
      const card = await visit(hold, (task) => this.beacon.show({ state: 'working', task }));
      if (progress.counts.turns === before.turns) throw new OwlError('step_not_ready', card.why);
      this.tasks[card.kind === 'done' ? 'done' : 'waiting']++;
      if (card.kind !== 'done') this.say(`${hold.task} waits. ${card.why.split('\n')[0] ?? ''}`);
      this.intake.forget(hold.task);
    } catch (error) {
      fault = OwlError.from(error);
    }
    // Tasks that depend on this one are free by now, so its code must not wait.
    if (!this.run.stop.signal.aborted) this.unpushed = await this.delivery.deliver().finally(() => hold.release());
    else await hold.release();

    const hasSucceeded = progress.counts.succeeded > before.succeeded;
    if (hasSucceeded) this.hostFaults = this.fruitless = 0;
    if (fault) await this.recover(hold.task, fault);
    if (hasSucceeded || progress.counts.failed === before.failed || ++this.fruitless < FRUITLESS_TASKS) return;
    const ms = Math.min(60_000 * 2 ** (this.fruitless - FRUITLESS_TASKS), LONGEST_REST_MS);
    await this.rest(`Every agent failed on the last ${this.fruitless} tasks. It rests for ${ms / 60_000} min.`, ms);
  }

  private async recover(id: string, fault: OwlError): Promise<void> {
    this.run.stop.signal.throwIfAborted();
    if (fault.code === 'lease_lost' || fault.code === 'lease_held') {
      this.tasks.taken_over++;
      this.intake.setAside(id, fault.message);
      this.say(`${id} was taken over. What the agent did since its last step stays in this checkout.`);
      return;
    }
    const isHost = fault.code === 'agent_failed';
    if (FATAL.includes(fault.code) || (isHost && (fault.details.started === false || ++this.hostFaults >= HOST_FAULTS)))
      throw fault;
    this.tasks.set_aside++;
    this.say(`${id} is set aside for ${this.intake.setAside(id, fault.message)} s: ${fault.message} ${fault.fix}`);
    const seconds = 5 * 4 ** (this.hostFaults - 1);
    if (isHost) await this.rest(`${fault.message} It rests for ${seconds} s.`, seconds * 1000);
  }

  private tell(state: 'idle' | 'held_up', why: string): void {
    this.beacon.show({ state, why: [why, this.behind].filter(Boolean).join(' ') });
    if (why !== this.told) this.say((this.told = why));
  }

  private rest(why: string, ms: number): Promise<void> {
    this.tell('held_up', why);
    return pause(ms, this.run.stop.signal);
  }

  /** Differs once a task has changed, or has been claimed or let go. */
  private stamp(): Promise<string> {
    return reading(this.run, async ({ store }) => {
      const claimed = (await store.claims()).flatMap(({ task_id, is_live }) => (is_live ? [task_id] : []));
      return JSON.stringify([await store.stamp(), claimed.sort(), this.intake.passedOver]);
    });
  }

  private async idle(why: string, seen: string): Promise<void> {
    this.tell('idle', why);
    const until = Date.now() + LOOK_MS;
    do await pause(POLL_MS, this.run.stop.signal);
    while (Date.now() < until && (await this.stamp()) === seen);
  }
}

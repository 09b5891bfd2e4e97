import { OwlError } from '../../errors.js';
import type { Pin } from '../../generated/pin.js';
import type { TaskRecord } from '../../generated/task.js';
import { type Family, TaskActor } from '../../machine/actor.js';
import { type Abroad, carriedBy } from '../../machine/checkouts.js';
import { newsOf } from '../../machine/family.js';
import type { Objection } from '../../machine/refusal.js';
import { alreadyHolds } from '../../machine/repeat.js';
import type { Refusal } from '../../machine/rules.js';
import {
  type Context,
  recordOf,
  type Snapshot,
  type StepRecord,
  type StepStatus,
  type TaskEvent,
  type Tree,
} from '../../machine/state.js';
import { suggest } from '../../nearest.js';
import { summaryOf, type TaskSummary } from '../../store/record.js';
import type { StoredTask } from '../../store/store.js';
import type { Step, Workflow } from '../../workflow/workflow.js';
import type { Session } from '../session.js';
import { checkAssignment } from './assignment.js';
import { howToRefetch } from './remedies.js';

export interface Pinned {
  pin: Pin;
  workflow: Workflow;
}

type Unstamped<E> = E extends unknown ? Omit<E, 'at' | 'by' | 'via'> : never;

/** An event before it has been given the time and who sends it. */
export type Request = Unstamped<TaskEvent>;

/** Whether a task's trees were taken in another checkout. */
export const isElsewhere = ({ home, record }: StoredTask) =>
  home?.isHere === false && record.snapshot.context.tree !== undefined;

/** A task with its workflow and its children, as it is in memory. Its machine starts only when it is needed. */
export class Task {
  readonly id: string;
  readonly record: TaskRecord;
  readonly pin: Pin;
  readonly workflow: Workflow;
  /** What its children have done since its last event. */
  readonly news: TaskEvent | undefined;
  /** What this command has found out about the task's code, where other checkouts work on it too. */
  abroad: Abroad = {};
  private readonly caughtUp: Snapshot;
  private running: TaskActor | undefined;

  constructor(
    readonly session: Session,
    readonly stored: StoredTask,
    pinned: Pinned,
    readonly children: Task[],
    /** The ids of children that cannot be read. */
    readonly damaged: string[],
    /** The working tree as this command last saw it, if it has looked. */
    public tree?: Tree,
  ) {
    ({ record: this.record } = stored);
    ({ pin: this.pin, workflow: this.workflow } = pinned);
    this.id = this.record.id;
    const { snapshot } = this.record;
    const news = newsOf(snapshot, new Map(children.map((child) => [child.id, child.snapshot])), damaged);
    this.news = news && this.stamped({ type: 'children.changed', ...news, tree });
    // The news is all that a parent needs of its children, so a command that only reads spawns none of them.
    const alone = this.news && TaskActor.restore({ workflow: this.workflow, snapshot });
    if (this.news) alone?.send(this.news);
    this.caughtUp = alone?.snapshot ?? snapshot;
  }

  private family(): Family {
    return {
      workflow: this.workflow,
      snapshot: this.record.snapshot,
      children: new Map(this.children.map((child) => [child.id, child.family()])),
    };
  }

  private attach(actor: TaskActor | undefined): void {
    this.running = actor;
    for (const child of this.children) child.attach(actor?.children.get(child.id));
    if (this.news) actor?.send(this.news);
  }

  get actor(): TaskActor {
    const actor = this.running ?? TaskActor.restore(this.family());
    if (!this.running) this.attach(actor);
    return actor;
  }

  get snapshot(): Snapshot {
    return this.running?.snapshot ?? this.caughtUp;
  }

  get context(): Context {
    return this.snapshot.context;
  }

  get isElsewhere(): boolean {
    return isElsewhere(this.stored);
  }

  get summary(): TaskSummary {
    return summaryOf(this.record, this.snapshot);
  }

  *descendants(): Generator<Task> {
    for (const child of this.children) {
      yield child;
      yield* child.descendants();
    }
  }

  step(id: string): Step {
    const step = this.workflow.steps.get(id);
    if (step) return step;
    const known = [...this.workflow.steps.keys()];
    throw new OwlError('unknown_step', `${this.id} has no step "${id}". ${suggest(id, known)}`, {
      fix: `owl status ${this.id}`,
      details: { known },
    });
  }

  statusOf(step: Step): StepStatus {
    return this.snapshot.value.steps[step.id] ?? 'pending';
  }

  recordOf(step: Step): StepRecord {
    return recordOf(this.context, step.id);
  }

  /** Empty lists are left out, to keep the log short. */
  stamped(request: Request): TaskEvent {
    const facts = Object.entries(request).filter(
      ([key, value]) => !(OPTIONAL_LISTS.has(key) && (value as unknown[] | undefined)?.length === 0),
    );
    return {
      type: request.type,
      ...this.session.stamp(),
      ...Object.fromEntries(facts),
      ...carriedBy(request, this.abroad),
    } as TaskEvent;
  }

  alreadyHolds(request: Request): boolean {
    return alreadyHolds(this.workflow, this.snapshot, this.stamped(request));
  }

  objection(request: Request): Objection | undefined {
    return this.actor.objection(this.stamped(request));
  }

  /** Tries an event on a copy. This compiles what the event will need, for a command that is waiting anyway. */
  rehearse(request: Request): void {
    TaskActor.restore({ workflow: this.workflow, snapshot: this.snapshot }).send(this.stamped(request));
  }

  /** Sends an event to the machine, in memory. False means that it had taken effect already. */
  send(request: Request): boolean {
    if (this.alreadyHolds(request)) return false;
    checkAssignment(this.session, this.id, request);
    const objection = this.actor.send(this.stamped(request));
    if (objection) throw this.error(objection, 'step' in request ? request.step : undefined);
    return true;
  }

  error({ code, message, fix, details, guard }: Refusal & { guard?: string }, step?: string): OwlError {
    const unfinished = (task: Task) =>
      Object.entries(task.snapshot.value.steps).filter(([, status]) => status !== 'done' && status !== 'skipped');
    const waiting = this.children.filter(({ id }) => this.context.children?.[id] === 'open');
    const more = {
      task_id: this.id,
      ...(step && { step_id: step, status: this.snapshot.value.steps[step] }),
      guard,
      ...(code === 'workflow_incomplete' && {
        incomplete_steps: unfinished(this).map(([id, status]) => ({ id, status })),
      }),
      ...(code === 'composite_with_unready_children' && {
        children: waiting.map((child) => ({
          id: child.id,
          title: child.record.title,
          missing_steps: unfinished(child).map(([id]) => id),
        })),
      }),
    };
    const advice = new OwlError(code, message, { fix }).fix.replaceAll('<task>', this.id);
    const refetch = code === 'artifact_drift' ? howToRefetch(this, details) : '';
    return new OwlError(code, message, { fix: refetch + advice, details: { ...more, ...details } });
  }
}

const OPTIONAL_LISTS = new Set(['drifted', 'waiting_on', 'strayed', 'outside', 'unconfigured']);

import { type AnyActorLogic, type AnyActorRef, createActor, type Snapshot as ActorSnapshot } from 'xstate';
import { OwlError } from '../errors.js';
import type { Workflow } from '../workflow/workflow.js';
import { explainRefusal, type Objection } from './refusal.js';
import { Sections, type Whole } from './sections.js';
import type { Snapshot, TaskEvent } from './state.js';

const compiled = new WeakMap<Workflow, Sections>();

const compiledOf = (workflow: Workflow) => compiled.getOrInsertComputed(workflow, () => new Sections(workflow));

/** A task as it is stored, with its children to any depth. A task without a snapshot is new. */
export interface Family {
  workflow: Workflow;
  snapshot?: Snapshot;
  children?: Map<string, Family>;
}

/** XState's persisted form of a family, in which each child is an actor that its parent spawned. */
function persisted({ snapshot, children }: Family): ActorSnapshot<unknown> | undefined {
  const spawned = [...(children ?? [])].map(
    ([id, child]) => [id, { src: compiledOf(child.workflow), snapshot: persisted(child) }] as const,
  );
  return snapshot && ({ ...snapshot, children: Object.fromEntries(spawned) } as never);
}

/** A running machine for one task. */
export class TaskActor {
  /** The events that it has taken since it was restored, those sent by its parent included. */
  readonly taken: TaskEvent[] = [];
  readonly children = new Map<string, TaskActor>();
  private seen: Whole;

  private constructor(
    private readonly workflow: Workflow,
    private readonly ref: AnyActorRef,
    family: Family,
    byRef: Map<unknown, TaskActor>,
  ) {
    this.seen = this.live();
    byRef.set(ref, this);
    for (const [id, child] of family.children ?? []) {
      this.children.set(id, new TaskActor(child.workflow, this.seen.children[id] as AnyActorRef, child, byRef));
    }
  }

  static restore(family: Family): TaskActor {
    const byRef = new Map<unknown, TaskActor>();
    const ref = createActor<AnyActorLogic>(compiledOf(family.workflow), {
      snapshot: persisted(family),
      inspect(report) {
        if (report.type === '@xstate.snapshot') byRef.get(report.actorRef)?.note(report.event as TaskEvent);
      },
    });
    // Without a listener, XState throws an actor's error from a timer. `live` reports it at once instead.
    ref.subscribe({ error: () => undefined });
    ref.start();
    return new TaskActor(family.workflow, ref, family, byRef);
  }

  private note(event: TaskEvent): void {
    const now = this.ref.getSnapshot() as Whole;
    if (now !== this.seen) this.taken.push(event);
    this.seen = now;
  }

  private live(): Whole {
    const snapshot = this.ref.getSnapshot() as Whole & { error?: Error };
    if (snapshot.status !== 'error') return snapshot;
    throw new OwlError('task_damaged', `The task's state does not fit its workflow: ${snapshot.error?.message ?? ''}`);
  }

  /** The persisted snapshot, without children. */
  get snapshot(): Snapshot {
    const { value, context } = this.live();
    return { status: 'active', value, context, historyValue: {}, children: {} };
  }

  objection(event: TaskEvent): Objection | undefined {
    return compiledOf(this.workflow).can(this.live(), event) ? undefined : this.explain(event);
  }

  /** Sends an event. XState ignores one that it cannot take, so this says why. */
  send(event: TaskEvent): Objection | undefined {
    const before = this.live();
    this.ref.send(event);
    return this.live() === before ? this.explain(event) : undefined;
  }

  private explain(event: TaskEvent): Objection {
    return explainRefusal(this.workflow, compiledOf(this.workflow).definitionFor(event), this.snapshot, event);
  }
}

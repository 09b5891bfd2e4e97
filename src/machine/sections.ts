// XState builds every region of a machine before it takes an event, and its work for the event grows with the square of
// those that move at once. Regions meet only in the context, so each step runs as a section of its own, built when needed.
import {
  type AnyActorLogic,
  type AnyActorRef,
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  createMachine,
} from 'xstate';
import type { Step, Workflow } from '../workflow/workflow.js';
import { actions } from './actions.js';
import { restingStates } from './compile-states.js';
import { initialContext, regionCompiler } from './compile.js';
import type { StateDefinition, Transition } from './definition.js';
import { guards } from './guards.js';
import type { Moment, Snapshot, StepStatus, TaskEvent } from './state.js';

/** No state takes it, so all that it brings about is the eventless transitions. */
const SETTLE = { type: 'settle' };

/** The state of a task and of all its steps. */
export interface Whole extends Pick<Snapshot, 'value' | 'context'> {
  status: AnyMachineSnapshot['status'];
  children: Record<string, AnyActorRef>;
}

const holds = ({ guard }: Transition, moment: Moment<unknown>) =>
  !guard ||
  (guards[guard.type] as (moment: unknown, params: unknown) => boolean)(moment, 'params' in guard && guard.params);

/** The machine of the task's region and of one step's. It is compiled when the step first has to move. */
class Section {
  private compiled: AnyStateMachine | undefined;
  private readonly resolved = new Map<string, AnyMachineSnapshot>();
  readonly states: ReturnType<typeof restingStates>;

  constructor(
    workflow: Workflow,
    private readonly step: Step,
    private readonly compile: (steps: Step[]) => StateDefinition,
  ) {
    this.states = restingStates(step, workflow);
  }

  get machine(): AnyStateMachine {
    return (this.compiled ??= createMachine(this.compile([this.step]) as never, { guards, actions } as never));
  }

  private statusIn({ value }: Whole): StepStatus {
    return value.steps[this.step.id] ?? 'pending';
  }

  wouldMove(whole: Whole): boolean {
    const moment = { context: whole.context, event: SETTLE };
    return this.states.get(this.statusIn(whole))?.some((way) => holds(way, moment)) ?? false;
  }

  partOf(whole: Whole): AnyMachineSnapshot {
    const [task, status] = [whole.value.task, this.statusIn(whole)];
    const part =
      this.resolved.get(task + status) ??
      (this.machine.resolveState({
        value: { task, steps: { [this.step.id]: status } },
        context: {},
      }) as AnyMachineSnapshot);
    this.resolved.set(task + status, part);
    return { ...part, context: whole.context, children: whole.children };
  }

  advance(whole: Whole, event: { type: string }, scope: AnyActorScope): Whole {
    const before = this.partOf(whole);
    const after = this.machine.transition(before, event, scope as never) as Whole;
    if (after === before) return whole;
    const { status, children, context, value } = after;
    const hasMoved = this.statusIn(after) !== whole.value.steps[this.step.id];
    const steps = hasMoved ? { ...whole.value.steps, ...value.steps } : whole.value.steps;
    return { status, children, context, value: { task: value.task, steps } };
  }
}

/** A workflow's compiled definition, as the logic of an XState actor. It reaches the same states as the whole would. */
export class Sections implements AnyActorLogic {
  readonly id: string;
  private readonly byStep: Map<string, Section>;
  /** Takes the events of the task as a whole. */
  private readonly first: Section;

  constructor(private readonly workflow: Workflow) {
    this.id = workflow.id;
    const compile = regionCompiler(workflow);
    this.byStep = new Map([...workflow.steps].map(([id, step]) => [id, new Section(workflow, step, compile)]));
    [this.first] = [...this.byStep.values()] as [Section];
  }

  private sectionFor(event: TaskEvent): Section {
    return ('step' in event ? this.byStep.get(event.step) : undefined) ?? this.first;
  }

  /** The part of the definition that has the transitions for this event. */
  definitionFor(event: TaskEvent): StateDefinition {
    return this.sectionFor(event).machine.config as unknown as StateDefinition;
  }

  can(whole: Whole, event: TaskEvent): boolean {
    return this.sectionFor(event).partOf(whole).can(event);
  }

  /** An event goes to its own section. Then each section that it has disturbed settles, until all are at rest. */
  transition(before: Whole, event: TaskEvent, scope: AnyActorScope): Whole {
    let whole = this.sectionFor(event).advance(before, event, scope);
    for (let earlier = before; earlier !== whole;) {
      earlier = whole;
      for (const section of this.byStep.values())
        if (section.wouldMove(whole)) whole = section.advance(whole, SETTLE, scope);
    }
    return whole;
  }

  getInitialSnapshot(): Whole {
    const steps = Object.fromEntries([...this.byStep.keys()].map((id) => [id, 'pending' as const]));
    return { status: 'active', value: { task: 'open', steps }, context: initialContext(this.workflow), children: {} };
  }

  restoreSnapshot(persisted: unknown, scope: AnyActorScope): Whole {
    const { status, value, context, children } = persisted as Whole;
    for (const [id, state] of Object.entries(value.steps))
      if (!this.byStep.get(id)?.states.has(state)) throw new Error(`There is no step ${id} that can be ${state}.`);
    if (Object.keys(children).length === 0) return { status, value, context, children };
    const spawned = this.first.machine.restoreSnapshot(
      { status, value: {}, context: {}, children } as never,
      scope as never,
    ) as Whole;
    return { status, value, context, children: spawned.children };
  }

  start({ children }: Whole): void {
    for (const child of Object.values(children)) child.start();
  }

  getPersistedSnapshot(whole: Whole) {
    return this.first.machine.getPersistedSnapshot(whole as AnyMachineSnapshot);
  }
}

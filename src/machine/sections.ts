// XState builds every region of a machine before it takes an event, and its work for the event grows with the square of
// those that move at once. Regions meet only in the context, so the definition runs in sections, each built when needed.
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

const SECTION_STEPS = 2;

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

/** The machine of the task's region and of some steps' regions. It is compiled when one of them first has to move. */
class Section {
  private compiled: AnyStateMachine | undefined;
  private readonly resolved = new Map<string, AnyMachineSnapshot>();
  private readonly states: Map<string, ReturnType<typeof restingStates>>;

  constructor(
    workflow: Workflow,
    readonly steps: Step[],
    private readonly compile: (steps: Step[]) => StateDefinition,
  ) {
    this.states = new Map(steps.map((step) => [step.id, restingStates(step, workflow)]));
  }

  get machine(): AnyStateMachine {
    return (this.compiled ??= createMachine(this.compile(this.steps) as never, { guards, actions } as never));
  }

  has(step: string, status: StepStatus): boolean {
    return this.states.get(step)?.has(status) ?? false;
  }

  wouldMove({ value, context }: Whole): boolean {
    const moment = { context, event: SETTLE };
    return this.steps.some(({ id }) =>
      this.states
        .get(id)
        ?.get(value.steps[id] ?? 'pending')
        ?.some((way) => holds(way, moment)),
    );
  }

  partOf({ value, context, children }: Whole): AnyMachineSnapshot {
    const steps = Object.fromEntries(this.steps.map(({ id }) => [id, value.steps[id] ?? 'pending']));
    const key = [value.task, ...Object.values(steps)].join();
    const part =
      this.resolved.get(key) ??
      (this.machine.resolveState({ value: { task: value.task, steps }, context: {} }) as AnyMachineSnapshot);
    this.resolved.set(key, part);
    return { ...part, context, children };
  }

  advance(whole: Whole, event: { type: string }, scope: AnyActorScope): Whole {
    const before = this.partOf(whole);
    const after = this.machine.transition(before, event, scope as never) as Whole;
    if (after === before) return whole;
    const { status, children, context, value } = after;
    const hasMoved = this.steps.some(({ id }) => value.steps[id] !== whole.value.steps[id]);
    const steps = hasMoved ? { ...whole.value.steps, ...value.steps } : whole.value.steps;
    return { status, children, context, value: { task: value.task, steps } };
  }
}

/** A workflow's compiled definition, as the logic of an XState actor. It reaches the same states as the whole would. */
export class Sections implements AnyActorLogic {
  readonly id: string;
  private readonly all: [Section, ...Section[]];
  private readonly byStep = new Map<string, Section>();

  constructor(private readonly workflow: Workflow) {
    this.id = workflow.id;
    const steps = [...workflow.steps.values()];
    const compile = regionCompiler(workflow);
    const from = (at: number) => new Section(workflow, steps.slice(at, at + SECTION_STEPS), compile);
    this.all = [from(0)];
    for (let at = SECTION_STEPS; at < steps.length; at += SECTION_STEPS) this.all.push(from(at));
    for (const section of this.all) for (const { id } of section.steps) this.byStep.set(id, section);
  }

  private sectionFor(event: TaskEvent): Section {
    return ('step' in event ? this.byStep.get(event.step) : undefined) ?? this.all[0];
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
      for (const section of this.all) if (section.wouldMove(whole)) whole = section.advance(whole, SETTLE, scope);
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
      if (!this.byStep.get(id)?.has(id, state)) throw new Error(`There is no step ${id} that can be ${state}.`);
    if (Object.keys(children).length === 0) return { status, value, context, children };
    const spawned = this.all[0].machine.restoreSnapshot(
      { status, value: {}, context: {}, children } as never,
      scope as never,
    ) as Whole;
    return { status, value, context, children: spawned.children };
  }

  start({ children }: Whole): void {
    for (const child of Object.values(children)) child.start();
  }

  getPersistedSnapshot(whole: Whole) {
    return this.all[0].machine.getPersistedSnapshot(whole as AnyMachineSnapshot);
  }
}

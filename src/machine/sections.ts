// XState's work for an event grows with a machine's regions, and with the square of those that move at once: 500 steps
// that become ready together take it many seconds. Regions meet only in the context, so a long workflow runs in sections.
import {
  type AnyActorLogic,
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  createMachine,
} from 'xstate';
import type { Step, Workflow } from '../workflow/workflow.js';
import { actions } from './actions.js';
import { restingStates } from './compile-states.js';
import { compileRegions } from './compile.js';
import type { MachineDefinition, Transition } from './definition.js';
import { guards } from './guards.js';
import type { Moment, Snapshot, TaskEvent } from './state.js';

const SECTION_STEPS = 12;

/** No state takes it, so all that it brings about is the eventless transitions. */
const SETTLE = { type: 'settle' };

type Whole = Pick<AnyMachineSnapshot, 'status' | 'children'> & Pick<Snapshot, 'value' | 'context'>;

const holds = ({ guard }: Transition, moment: Moment<unknown>) =>
  !guard ||
  (guards[guard.type] as (moment: unknown, params: unknown) => boolean)(moment, 'params' in guard && guard.params);

/** The machine of the task's region and of some steps' regions. It is compiled when one of them first has to move. */
class Section {
  private compiled: AnyStateMachine | undefined;
  private states: ReturnType<typeof restingStates>[] | undefined;

  constructor(
    private readonly workflow: Workflow,
    readonly steps: Step[],
  ) {}

  get machine(): AnyStateMachine {
    return (this.compiled ??= createMachine(
      compileRegions(this.workflow, this.steps) as never,
      { guards, actions } as never,
    ));
  }

  /** A state that its step lacks counts as a reason to move, so that XState reports it. */
  wouldMove({ value, context }: Whole): boolean {
    const states = (this.states ??= this.steps.map((step) => restingStates(step, this.workflow)));
    const moment = { context, event: SETTLE };
    return this.steps.some(
      ({ id }, at) => states[at]?.get(value.steps[id] ?? 'pending')?.some((way) => holds(way, moment)) ?? true,
    );
  }

  partOf({ value, context, children }: Whole): AnyMachineSnapshot {
    const steps = Object.fromEntries(this.steps.map(({ id }) => [id, value.steps[id] ?? 'pending']));
    const part = this.machine.resolveState({ value: { task: value.task, steps }, context }) as AnyMachineSnapshot;
    return { ...part, children };
  }

  advance(whole: Whole, event: { type: string }, scope: AnyActorScope): Whole {
    const before = this.partOf(whole);
    const after = this.machine.transition(before, event, scope) as Whole;
    if (after === before) return whole;
    const { status, children, context, value } = after;
    return { status, children, context, value: { task: value.task, steps: { ...whole.value.steps, ...value.steps } } };
  }
}

/** A workflow's compiled definition, as something that an XState actor can run. */
export class Sections {
  readonly logic: AnyActorLogic;
  private readonly first: Section;
  private readonly byStep = new Map<string, Section>();

  constructor(workflow: Workflow, size = SECTION_STEPS) {
    const steps = [...workflow.steps.values()];
    this.first = new Section(workflow, steps.slice(0, size));
    const all = [this.first];
    for (let at = size; at < steps.length; at += size) all.push(new Section(workflow, steps.slice(at, at + size)));
    for (const section of all) for (const { id } of section.steps) this.byStep.set(id, section);
    this.logic = all.length === 1 ? this.first.machine : this.joined(all);
  }

  private sectionFor(event: TaskEvent): Section {
    return ('step' in event ? this.byStep.get(event.step) : undefined) ?? this.first;
  }

  /** The part of the definition that has the transitions for this event. */
  definitionFor(event: TaskEvent): MachineDefinition {
    return this.sectionFor(event).machine.config as unknown as MachineDefinition;
  }

  can(snapshot: AnyMachineSnapshot, event: TaskEvent): boolean {
    return (this.logic === this.first.machine ? snapshot : this.sectionFor(event).partOf(snapshot as Whole)).can(event);
  }

  /** An event goes to its own section. Then each section that it has disturbed settles, until all are at rest. */
  private joined(all: Section[]): AnyActorLogic {
    const { machine } = this.first;
    return {
      getInitialSnapshot: (): Whole => ({
        status: 'active',
        children: {},
        context: machine.config.context as Whole['context'],
        value: { task: 'open', steps: Object.fromEntries([...this.byStep.keys()].map((id) => [id, 'pending'])) },
      }),
      restoreSnapshot: (persisted, scope): Whole => {
        const { status, value, context } = persisted as unknown as Whole;
        const stranger = Object.keys(value.steps).find((id) => !this.byStep.has(id));
        if (stranger) throw new Error(`It has no step "${stranger}".`);
        const { children } = machine.restoreSnapshot({ ...persisted, value: {}, context: {} } as never, scope) as Whole;
        return { status, value, context, children };
      },
      transition: (before: Whole, event: TaskEvent, scope) => {
        let whole = this.sectionFor(event).advance(before, event, scope);
        for (let earlier = before; earlier !== whole;) {
          earlier = whole;
          for (const section of all) if (section.wouldMove(whole)) whole = section.advance(whole, SETTLE, scope);
        }
        return whole;
      },
      start: machine.start.bind(machine),
      getPersistedSnapshot: machine.getPersistedSnapshot.bind(machine),
    };
  }
}

import { dirname } from 'node:path';
import type { Pin } from '../../generated/pin.js';
import type { StepDefinition, WorkflowDefinition } from '../../generated/workflow.js';
import { pinHash } from '../../store/record.js';
import { buildWorkflow } from '../../workflow/workflow.js';
import type { Pinned } from '../engine/task.js';
import type { Policy } from './config.js';
import type { Remark } from './conversion.js';
import type { Definitions } from './definitions.js';
import type { RubyTask } from './ruby-task.js';
import { convertWorkflow, withPlanApproval } from './workflow.js';

export interface Hashed extends Pinned {
  hash: string;
}

const hashed = (pin: Pin): Hashed => ({ pin, hash: pinHash(pin), workflow: buildWorkflow(pin.definition) });

/** Finds the workflow that each task keeps: today's, as far as that fits what the task has recorded. */
export class TaskWorkflows {
  private readonly known = new Map<string, Hashed>();

  constructor(
    private readonly definitions: Definitions,
    private readonly policy: Policy,
  ) {}

  private remember(text: string, source: string, make: () => Pin): Hashed {
    return this.known.getOrInsertComputed(source + text, () => hashed(make()));
  }

  of(task: RubyTask, remark: Remark): Hashed {
    const { text, ...place } = this.definitions.workflow(task.workflow);
    const today =
      text === undefined
        ? undefined
        : this.remember(text, place.source, () => this.definitions.pinOf({ ...place, text }));
    const hasSameSteps =
      task.steps.length === 0 ||
      (today?.workflow.steps.size === task.steps.length && task.steps.every(({ id }) => today.workflow.steps.has(id)));
    const fits = today && hasSameSteps && (!task.isComposite || today.workflow.kind === 'composite_task');
    if (!fits && !task.isFinished)
      remark(
        today
          ? `Its steps are not those that ${task.workflow} has today. It keeps its own; to move it on, run: owl task migrate ${task.id}`
          : `The project has no workflow ${task.workflow} any more. It keeps the steps that it recorded.`,
      );
    const base = fits ? today.pin.definition : this.recorded(task, today?.pin.definition, dirname(place.path));
    const steps = base.steps.map((step) => tailored(step, base.steps, task));
    const own = JSON.stringify({ ...base, steps });
    if (today && own === JSON.stringify(today.pin.definition)) return today;
    return this.remember(own, place.source, () => this.definitions.pinOf({ ...place, text: own }, steps));
  }

  /** The task's own graph. A step that the workflow still has is as it is there, since Ruby Owl read it from there. */
  private recorded(task: RubyTask, today: WorkflowDefinition | undefined, folder: string): WorkflowDefinition {
    const steps = task.steps.map(({ id, definition }) => {
      const present = today?.steps.find((step) => step.id === id);
      return present ? { ...present, requires: definition.requires, creates: definition.creates } : definition;
    });
    const ruby = { ...structuredClone(today), kind: task.isComposite ? 'composite_task' : today?.kind, steps };
    const { types } = this.definitions;
    const surroundings = { id: task.workflow, folder, types, policy: this.policy, remark: () => undefined };
    return convertWorkflow(ruby, surroundings) as unknown as WorkflowDefinition;
  }
}

/**
 * Ruby Owl let one task ask for its plan to be approved, and let any step be skipped. The check of a required step
 * that was skipped moves to the commit.
 */
function tailored(step: StepDefinition, all: StepDefinition[], task: RubyTask): StepDefinition {
  const isSkipped = ({ id }: StepDefinition) => task.steps.some((ruby) => ruby.id === id && ruby.status === 'skipped');
  const missed = all
    .filter(
      (other) => step.action === 'commit' && !task.isFinished && !other.optional && !other.when && isSkipped(other),
    )
    .flatMap(({ gates = [] }) => gates.filter(({ check }) => check));
  const own = step.id === 'plan' && task.needsPlanApproval ? withPlanApproval(step.gates) : (step.gates ?? []);
  const gates = [...new Map([...missed, ...own].map((gate) => [JSON.stringify(gate), gate])).values()];
  return {
    ...step,
    ...(isSkipped(step) && !step.when && { optional: true }),
    ...(gates.length > 0 && { gates: gates as StepDefinition['gates'] }),
  };
}

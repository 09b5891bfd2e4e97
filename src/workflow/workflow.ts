import type { ConditionDefinition, StepDefinition, WorkflowDefinition } from '../generated/workflow.js';
import { type Gate, gatesOf, recheckGates } from './gate.js';
import { ancestry } from './graph.js';
import { artifactPath } from './path-template.js';

export interface Scope {
  /** Absent when the step may write anywhere. */
  writes?: string[];
  protect: string[];
}

export interface Step {
  id: string;
  title: string;
  skill: string;
  session_type: StepDefinition['session_type'];
  tier: NonNullable<StepDefinition['tier']>;
  optional: boolean;
  requires: string[];
  requires_children: boolean;
  /** Every step that must be settled first, the nearest first. */
  ancestors: string[];
  descendants: string[];
  creates: string[];
  variants: string[];
  default_variant?: string;
  uses: string[];
  when?: ConditionDefinition;
  scope?: Scope;
  gates: Gate[];
  goto: string;
  max_attempts: number;
  no_progress: number;
  action?: StepDefinition['action'];
}

export interface ArtifactSlot {
  key: string;
  type: string;
  optional: boolean;
  role: 'tasks' | 'docs';
  /** A template, relative to the role. */
  path: string;
  creators: string[];
  /** What gates and conditions ask about it. Only these facts enter the log. */
  fields: string[];
  patterns: string[];
}

/** A checked definition with its defaults filled in and its graph worked out. */
export interface Workflow {
  id: string;
  kind: NonNullable<WorkflowDefinition['kind']>;
  definition: WorkflowDefinition;
  steps: Map<string, Step>;
  artifacts: Map<string, ArtifactSlot>;
  /** Whether any of its rules looks at the working tree. */
  watchesCode: boolean;
}

export function buildWorkflow(definition: WorkflowDefinition): Workflow {
  const ancestors = ancestry(definition.steps);
  const steps = new Map(definition.steps.map((step) => [step.id, buildStep(step, ancestors.get(step.id) ?? [])]));
  const all = [...steps.values()];
  for (const step of all) for (const ancestor of step.ancestors) steps.get(ancestor)?.descendants.push(step.id);
  for (const step of all) if (step.action === 'commit') step.gates.unshift(...recheckGates(step, steps));

  const questions: ConditionDefinition[] = all.flatMap(({ when, gates }) => [
    when ?? {},
    ...gates.filter((gate) => gate.kind === 'artifact'),
  ]);
  const slots = Object.entries(definition.artifacts ?? {}).map(([key, artifact]): ArtifactSlot => {
    const asked = questions.filter((question) => question.artifact === key);
    return {
      key,
      type: artifact.type,
      optional: artifact.optional ?? false,
      role: artifact.storage?.role ?? 'tasks',
      path: artifactPath(key, artifact.storage?.path),
      creators: all.filter((step) => step.creates.includes(key)).map((step) => step.id),
      fields: [...new Set(asked.flatMap(({ field }) => field ?? []))],
      patterns: [...new Set(asked.flatMap(({ matches, not_matches }) => matches ?? not_matches ?? []))],
    };
  });
  return {
    id: definition.id,
    kind: definition.kind ?? 'task',
    definition,
    steps,
    artifacts: new Map(slots.map((slot) => [slot.key, slot])),
    watchesCode: all.some(
      (step) => step.scope ?? (step.action === 'commit' || step.gates.length > 0 || step.session_type === 'execution'),
    ),
  };
}

/** Infinity would not survive in the compiled machine's JSON. */
export const UNLIMITED = Number.MAX_SAFE_INTEGER;

const limitOf = (limit: number | string) => (typeof limit === 'number' ? limit : UNLIMITED);

function buildStep(step: StepDefinition, ancestors: string[]): Step {
  const variants = Object.keys(step.variants ?? {});
  const writes = typeof step.writes === 'string' ? [] : step.writes;
  return {
    id: step.id,
    title: step.title ?? step.id,
    skill: step.skill ?? `owl-step-${step.session_type}`,
    session_type: step.session_type,
    tier: step.tier ?? (step.session_type === 'discussion' ? 'advanced' : 'standard'),
    optional: step.optional ?? false,
    requires: step.requires ?? [],
    requires_children: step.requires_children ?? false,
    ancestors,
    descendants: [],
    creates: [...new Set(step.creates)],
    variants,
    default_variant: step.default_variant ?? variants[0],
    uses: step.uses ?? [],
    when: step.when,
    scope: writes || step.protect ? { writes, protect: step.protect ?? [] } : undefined,
    gates: gatesOf(step),
    goto: step.on_fail?.goto ?? step.id,
    max_attempts: limitOf(step.on_fail?.max_attempts ?? 3),
    no_progress: step.on_fail?.no_progress ?? 2,
    action: step.action,
  };
}

/** Whether changes made while this step runs count as its task's work. A discussion's product is its artifacts. */
export function worksOnCode({ scope, session_type, action }: Step): boolean {
  return scope?.writes
    ? scope.writes.length > 0
    : session_type === 'execution' && action !== 'archive' && action !== 'commit';
}

/** Whether a verdict or approval of this step is about the code as well as its artifacts. */
export function vouchesForCode(step: Step): boolean {
  const looksAtCode = step.gates.some(({ kind }) => kind === 'command');
  return looksAtCode || step.session_type === 'execution' || step.action === 'commit' || step.scope !== undefined;
}

/** Whether the working tree matters when this step is handed in: to the step itself, or as the baseline of one that it frees. */
export function needsTree(workflow: Workflow, step: Step): boolean {
  const isMeasured = (other: Step): boolean =>
    other.scope !== undefined || worksOnCode(other) || other.when !== undefined;
  const freed = [...workflow.steps.values()].filter(({ requires }) => requires.includes(step.id));
  const isChecked =
    vouchesForCode(step) ||
    step.action === 'publish' ||
    step.goto !== step.id ||
    step.gates.some(({ kind }) => kind !== 'approve');
  return workflow.watchesCode && (workflow.kind === 'composite_task' || isChecked || freed.some(isMeasured));
}

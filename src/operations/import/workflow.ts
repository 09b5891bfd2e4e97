import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { validate } from '../../generated/workflow-validator.js';
import { unknownVariables } from '../../workflow/path-template.js';
import type { Policy } from './config.js';
import type { Remark } from './conversion.js';
import { setAsideUnknownKeys } from './unknown-keys.js';
import { dig, isMap, listOf, type Loose, mapOf, textOf, textsOf } from './values.js';
import { type Draft, type DraftStep, orderSteps, publishRules } from './workflow-order.js';

export interface Surroundings {
  id: string;
  /** Where its prompts are. */
  folder: string;
  types: Set<string>;
  policy: Policy;
  remark: Remark;
}

const DISCUSSIONS = ['brief', 'design', 'plan', 'decompose'];

/** Gives a step a gate, unless it has one of that kind. */
function withGate(gates: unknown, kind: string, gate: Loose): unknown[] {
  return listOf(gates).some((other) => dig(other, kind)) ? listOf(gates) : [...listOf(gates), gate];
}

export const withPlanApproval = (gates: unknown): unknown[] =>
  withGate(gates, 'approve', { approve: 'Is this the plan to build?' });

/** An artifact is one file, in the tasks or docs role. */
function artifactsOf(ruby: Loose, { types, remark }: Surroundings): Record<string, Loose> {
  const declared = mapOf(ruby.artifacts);
  const undeclared = listOf(ruby.steps)
    .flatMap((step) => textsOf(dig(step, 'creates')))
    .filter((key) => !Object.hasOwn(declared, key) && types.has(key));
  const entries = [...Object.keys(declared), ...undeclared].flatMap((key) => {
    const { multiple, ...artifact } = mapOf(declared[key]);
    const path = textOf(dig(artifact, 'storage', 'path')) ?? '';
    const role = textOf(dig(artifact, 'storage', 'role')) ?? 'tasks';
    if (path.includes('*') || unknownVariables(path).length || !['tasks', 'docs'].includes(role)) {
      remark(
        `The artifact ${key} is not one file in the tasks or docs role, so it is no longer checked. Its files stay.`,
      );
      return [];
    }
    if (multiple === true) remark(`The artifact ${key} is now one file, since "multiple" is gone.`);
    return [[key, { ...artifact, type: artifact.type ?? key }] as const];
  });
  return Object.fromEntries(entries);
}

function convertStep(ruby: Loose, artifacts: Draft['artifacts'], { folder, policy, remark }: Surroundings): DraftStep {
  const { verify, gate, publishes, ...rest } = structuredClone(ruby);
  const id = textOf(ruby.id) ?? '';
  const step: DraftStep = { ...rest, id, requires: textsOf(ruby.requires), creates: textsOf(ruby.creates) };
  const skill = textOf(ruby.skill);
  step.session_type ??= DISCUSSIONS.includes(id) || skill === 'owl-step-discussion' ? 'discussion' : 'execution';
  // The first versions ran every step with this skill.
  if (skill === 'owl-step-run') delete step.skill;

  const lost = step.creates.filter((key) => !Object.hasOwn(artifacts, key));
  if (lost.length) remark(`Step ${id} no longer hands in ${lost.join(', ')}.`);
  step.creates = step.creates.filter((key) => !lost.includes(key));
  for (const prompt of [step, ...Object.values(mapOf(step.variants)).filter(isMap)]) {
    const name = textOf(prompt.context_file);
    if (!name || existsSync(join(folder, name))) continue;
    remark(`The prompt ${name} of step ${id} is missing, and is no longer named.`);
    delete prompt.context_file;
  }

  if (verify === true) step.gates = withGate(step.gates, 'check', { check: 'test', timeout: policy.timeout });
  if (gate === 'children_complete') step.requires_children = true;
  else if (gate && gate !== 'plan_approved') step.gate = gate;
  if (id === 'archive') step.action = 'archive';
  else if (id === 'commit_push') step.action = 'commit';
  else if (publishes === true) step.action = 'publish';
  // Ruby Owl let any step be skipped, and an optional artifact was how an author said that one may be.
  const isDispensable = step.creates.length > 0 && step.creates.every((key) => artifacts[key]?.optional === true);
  if (isDispensable && !step.gates && !step.action) step.optional ??= true;
  return step;
}

/** Before there was `publishes: true`, the publishing step was known by its id. */
function choosePublisher(ruby: Loose, steps: DraftStep[], remark: Remark): void {
  const [first, ...others] = steps.filter(({ action }) => action === 'publish');
  for (const step of others) {
    remark(`Only one step can publish, so step ${step.id} no longer does.`);
    delete step.action;
  }
  if (first || listOf(ruby.publishes).length === 0) return;
  const named = steps.find(({ id }) => id === 'publish') ?? steps.find(({ id }) => id === 'merge_docs');
  if (named) named.action = 'publish';
  else remark('No step publishes, so the rules are kept as "x-publishes". To use them, give a step "action: publish".');
}

/** A workflow of Ruby Owl in today's keys. Whether it is sound is left to the checks that every workflow gets. */
export function convertWorkflow(ruby: Loose, surroundings: Surroundings): Loose {
  const { id, policy, remark } = surroundings;
  const artifacts = artifactsOf(ruby, surroundings);
  const originals = listOf(ruby.steps).map(mapOf);
  const steps = originals.map((step) => convertStep(step, artifacts, surroundings));
  const isComposite = ruby.kind === 'composite_task';

  const plan = steps.find((step) => step.id === 'plan');
  if (plan && (policy.approvesPlans || originals.some(({ gate }) => gate === 'plan_approved')))
    plan.gates = withPlanApproval(plan.gates);
  if (!isComposite) for (const step of steps) delete step.requires_children;
  // Before there was a gate for it, archiving was what waited for the children.
  const archive = steps.find(({ action }) => action === 'archive');
  if (isComposite && archive && !steps.some((step) => step.requires_children)) archive.requires_children = true;
  choosePublisher(ruby, steps, remark);

  const draft = { artifacts, steps };
  const publishes = publishRules(listOf(ruby.publishes).map(mapOf), draft, remark);
  orderSteps(draft, publishes);
  const filled = <T>(list: T[]) => (list.length ? list : undefined);
  const converted: Loose = {
    ...ruby,
    id,
    kind: isComposite ? 'composite_task' : 'task',
    allowed_children: isComposite ? filled(textsOf(ruby.allowed_children)) : undefined,
    artifacts: Object.keys(artifacts).length ? artifacts : undefined,
    publishes: undefined,
    [steps.some(({ action }) => action === 'publish') ? 'publishes' : 'x-publishes']: filled(publishes),
    steps: steps.map((step) => ({ ...step, requires: filled(step.requires), creates: filled(step.creates) })),
  };
  setAsideUnknownKeys(converted, validate, remark);
  return converted;
}

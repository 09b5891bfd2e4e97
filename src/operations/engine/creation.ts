import { OwlError } from '../../errors.js';
import type { Slice } from '../../generated/event.js';
import { limits } from '../../limits.js';
import { TaskActor } from '../../machine/actor.js';
import type { TaskEvent, Tree } from '../../machine/state.js';
import { suggest } from '../../nearest.js';
import { isEnabled, Registry } from '../../project/registry.js';
import { changeOf } from '../../store/record.js';
import type { Transaction } from '../../store/store.js';
import { taskIdFrom } from '../../store/task-id.js';
import { slugOf } from '../../workflow/path-template.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import { pairsOf } from '../fields.js';
import { type Input, invalid } from '../operation.js';
import type { Session } from '../session.js';
import { recordIfSound, rememberPin } from './load.js';
import { pinFor } from './pinning.js';
import { documentsAtStart } from './publication.js';
import type { Pinned } from './task.js';
import { docsIn } from './workspace.js';

export const creationFields = {
  workflow: { type: 'string', about: "The workflow's id. The default is the project's." },
  variant: { type: 'strings', about: "A step's variant, as step=name." },
  input: { type: 'strings', about: 'An input of the workflow, as name=value.' },
  priority: { type: 'integer', about: 'Higher goes first. The default is 0.' },
  label: { type: 'strings', about: 'A label to filter by.' },
  after: { type: 'strings', about: 'A task that must finish before this one starts.' },
} as const;

export function cleanTitle(title: string): string {
  const clean = title.replace(/\s+/g, ' ').trim();
  if (!clean || /\p{Cc}/u.test(clean)) throw invalid('A title needs some text, and cannot hold control characters.');
  if (clean.length > limits.titleLength)
    throw new OwlError('limit_exceeded', `The title is longer than ${limits.titleLength} characters.`, {
      fix: 'Put the detail in the brief.',
    });
  return clean;
}

export function cleanLabels(labels: string[] = []): string[] {
  return [...new Set(labels.flatMap((label) => label.split(',')).map((label) => label.trim().normalize()))].filter(
    Boolean,
  );
}

export interface Blueprint extends Pinned {
  hash: string;
  isStored: boolean;
  inputs: Record<string, string>;
  variants: Record<string, string>;
}

/** Loads and checks all that new tasks on a workflow have in common. */
export async function blueprintOf(session: Session, input: Input<typeof creationFields>): Promise<Blueprint> {
  const { project } = session;
  const id = input.workflow ?? project.config.workflow.default;
  const registry = new Registry(project, 'workflows');
  const file = registry.read(id);
  if (!isEnabled(project, id, registry.entries.get(id))) {
    throw new OwlError('workflow_disabled', `The workflow "${id}" is not enabled in this project.`, {
      fix: `Pass --workflow with one from: owl workflow list. Or enable it, in settings.workflows.enabled and ${registry.path}.`,
    });
  }
  const { pin, hash, isStored } = await pinFor(session, file);
  const workflow = buildWorkflow(pin.definition);
  const pinned = rememberPin(hash, { pin, workflow });
  return {
    ...pinned,
    hash,
    isStored,
    inputs: inputsOf(workflow, input.input),
    variants: variantsOf(workflow, input.variant),
  };
}

export function inputsOf(
  { id, definition: { inputs = {} } }: Workflow,
  given: string[] | undefined,
): Record<string, string> {
  const values = pairsOf('input', given);
  const fix = `owl workflow show ${id}`;
  for (const name of values.keys())
    if (!Object.hasOwn(inputs, name))
      throw invalid(`${id} has no input "${name}". ${suggest(name, Object.keys(inputs))}`, fix);
  const chosen = Object.entries(inputs).map(([name, input]) => {
    const value = values.get(name) ?? input.default?.toString();
    const allowed = input.enum?.map(String);
    if (value === undefined) throw invalid(`${id} needs --input ${name}=<${allowed?.join('|') ?? 'value'}>.`, fix);
    if (allowed && !allowed.includes(value))
      throw invalid(`The input ${name} is "${value}", and must be one of: ${allowed.join(', ')}.`, fix);
    return [name, value] as const;
  });
  return Object.fromEntries(chosen);
}

function variantsOf(workflow: Workflow, given: string[] | undefined): Record<string, string> {
  const chosen = pairsOf('variant', given);
  for (const [step, variant] of chosen) checkVariant(workflow, step, variant);
  return Object.fromEntries(chosen);
}

export function checkVariant(workflow: Workflow, id: string, variant: string): void {
  const step = workflow.steps.get(id);
  const fix = `owl workflow show ${workflow.id}`;
  if (!step)
    throw new OwlError('unknown_step', `${workflow.id} has no step "${id}". ${suggest(id, workflow.steps.keys())}`, {
      fix,
    });
  if (!step.variants.includes(variant)) {
    throw new OwlError(
      'unknown_variant',
      `Step ${id} has no variant "${variant}". ${suggest(variant, step.variants)}`,
      { fix, details: { known: step.variants } },
    );
  }
}

/** An id for a new task. A retry arrives at the same one, and may find that the task exists. */
export async function idFor(session: Session, title: string, reserved: string[] = []) {
  for (let draw = reserved.length; ; draw++) {
    const id = taskIdFrom(session.unique(`task ${draw}`));
    if (reserved.includes(id)) continue;
    if (!(await session.store.has(id))) return { id, exists: false };
    if (session.isRetry && (await recordIfSound(session, id))?.title === title) return { id, exists: true };
  }
}

export interface NewTask {
  id: string;
  title: string;
  priority?: number;
  labels: string[];
  blocked_by: string[];
  parent_id?: string;
  slice?: Slice;
  workdir: string;
  tree: Tree | undefined;
}

export function saveNewTasks(session: Session, transaction: Transaction, blueprint: Blueprint, tasks: NewTask[]): void {
  const { workflow, hash, inputs, variants } = blueprint;
  if (!blueprint.isStored) transaction.pin(hash, blueprint.pin);
  const stamp = session.stamp();
  for (const [position, { id, workdir, ...task }] of tasks.entries()) {
    const slug = slugOf(task.title);
    const documents = documentsAtStart(workflow, { id, slug }, docsIn(session.project, workdir));
    // Tasks are taken oldest first, so those made together keep their order.
    const at = new Date(Date.parse(stamp.at) - tasks.length + 1 + position).toISOString();
    const event: TaskEvent = {
      type: 'task.created',
      ...stamp,
      at,
      ...task,
      slug,
      workflow: { id: workflow.id, hash, kind: workflow.kind },
      inputs,
      variants,
      documents,
    };
    const actor = TaskActor.restore({ workflow });
    actor.send(event);
    transaction.save(changeOf(id, { seq: 0 }, [event], actor.snapshot));
  }
}

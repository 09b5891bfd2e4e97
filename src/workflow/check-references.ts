import type { StepDefinition, WorkflowDefinition } from '../generated/workflow.js';
import { suggest } from '../nearest.js';
import type { Finding, Path } from './problem.js';

export type Ancestors = Map<string, string[]>;

export function* unknownName(
  code: string,
  path: Path,
  what: string,
  name: string,
  known: Iterable<string>,
): Generator<Finding> {
  const names = [...known];
  if (!names.includes(name)) yield { code, path, message: `There is no ${what} "${name}". ${suggest(name, names)}` };
}

/** Checks that steps are distinct, that what they name exists, and that they can be put in an order. */
export function* checkReferences(workflow: WorkflowDefinition, ancestors: Ancestors): Generator<Finding> {
  const seen = new Set<string>();
  const actions = new Set<string>();
  const onReportedCycle = new Set<string>();
  for (const [position, step] of workflow.steps.entries()) {
    const path = ['steps', position];
    if (seen.has(step.id))
      yield {
        code: 'duplicate_step',
        path: [...path, 'id'],
        message: `Two steps have the id "${step.id}". Rename one.`,
      };
    seen.add(step.id);
    if (step.action && actions.has(step.action)) {
      yield {
        code: 'duplicate_action',
        path: [...path, 'action'],
        message: `Only one step can have the action "${step.action}".`,
      };
    }
    if (step.action) actions.add(step.action);

    for (const [at, id] of (step.requires ?? []).entries()) {
      if (!ancestors.has(id))
        yield* unknownName('unknown_step', [...path, 'requires', at], 'step', id, ancestors.keys());
    }
    for (const [at, key] of (step.creates ?? []).entries()) {
      yield* unknownName(
        'unknown_artifact',
        [...path, 'creates', at],
        'entry in "artifacts" named',
        key,
        Object.keys(workflow.artifacts ?? {}),
      );
    }
    const before = ancestors.get(step.id) ?? [];
    if (before.includes(step.id) && !onReportedCycle.has(step.id)) {
      const cycle = before.filter((id) => ancestors.get(id)?.includes(step.id));
      for (const id of cycle) onReportedCycle.add(id);
      const message = `These steps wait for each other: ${[step.id, ...cycle].join(' -> ')}. Remove one "requires".`;
      yield { code: 'cycle', path: [...path, 'requires'], message };
    }
    const goto = step.on_fail?.goto;
    if (goto && goto !== step.id && !before.includes(goto)) {
      const message = `"goto" must name this step or one before it. ${suggest(goto, [step.id, ...before])}`;
      yield { code: 'invalid_goto', path: [...path, 'on_fail', 'goto'], message };
    }
    if (step.requires_children && workflow.kind !== 'composite_task') {
      yield {
        code: 'not_composite',
        path: [...path, 'requires_children'],
        message: '"requires_children" needs "kind: composite_task".',
      };
    }
    yield* checkPrompts(step, path);
  }
  if (workflow.allowed_children?.length && workflow.kind !== 'composite_task') {
    yield {
      code: 'not_composite',
      path: ['allowed_children'],
      message: '"allowed_children" needs "kind: composite_task".',
    };
  }
  for (const [name, input] of Object.entries(workflow.inputs ?? {})) {
    if (input.enum && input.default !== undefined) {
      yield* unknownName(
        'invalid_value',
        ['inputs', name, 'default'],
        'allowed value',
        String(input.default),
        input.enum.map(String),
      );
    }
  }
}

function* checkPrompts(step: StepDefinition, path: Path): Generator<Finding> {
  for (const { prompt, path: at } of promptsOf(step, path)) {
    if (prompt.context !== undefined && prompt.context_file) {
      yield {
        code: 'context_conflict',
        path: [...at, 'context'],
        message: 'Give "context" or "context_file", not both.',
      };
    }
  }
  if (step.default_variant) {
    yield* unknownName(
      'unknown_variant',
      [...path, 'default_variant'],
      'variant',
      step.default_variant,
      Object.keys(step.variants ?? {}),
    );
  }
}

export interface PromptSource {
  context?: string;
  context_file?: string;
}

/** The step's own prompt and each of its variants', with where they are declared. */
export function promptsOf(step: StepDefinition, path: Path): { prompt: PromptSource; path: Path }[] {
  const variants = Object.entries(step.variants ?? {}).map(([name, prompt]) => ({
    prompt,
    path: [...path, 'variants', name],
  }));
  return [{ prompt: step, path }, ...variants];
}

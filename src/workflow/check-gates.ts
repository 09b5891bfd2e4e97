import type { ConditionDefinition, GateDefinition, WorkflowDefinition } from '../generated/workflow.js';
import { type Ancestors, unknownName } from './check-references.js';
import { compilePattern } from './pattern.js';
import type { Finding, Path } from './problem.js';

const gateForms = [['check'], ['run'], ['artifact', 'field', 'in'], ['judge'], ['approve']];
const conditionForms = [
  ['input', 'in'],
  ['artifact', 'field', 'in'],
  ['artifact', 'matches'],
  ['artifact', 'not_matches'],
];

const hasForm = (keys: string[], forms: string[][]) =>
  forms.some((form) => form.length === keys.length && form.every((key) => keys.includes(key)));
const showForms = (forms: string[][]) => forms.map((form) => `{${form.join(', ')}}`).join(', ');

/** Checks the form of each gate and condition, and that an artifact is written before it is asked about. */
export function* checkGates(workflow: WorkflowDefinition, ancestors: Ancestors): Generator<Finding> {
  function* checkSource(key: string | undefined, path: Path, writers: string[]): Generator<Finding> {
    if (key === undefined) return;
    const declared = Object.keys(workflow.artifacts ?? {});
    yield* unknownName('unknown_artifact', [...path, 'artifact'], 'artifact', key, declared);
    if (
      declared.includes(key) &&
      !workflow.steps.some((step) => step.creates?.includes(key) && writers.includes(step.id))
    ) {
      const message = `No step up to this point creates "${key}". Add the step that does to "requires".`;
      yield { code: 'artifact_not_created', path: [...path, 'artifact'], message };
    }
  }

  for (const [position, step] of workflow.steps.entries()) {
    const before = ancestors.get(step.id) ?? [];
    for (const [at, gate] of (step.gates ?? []).entries()) {
      const path = ['steps', position, 'gates', at];
      yield* checkGate(gate, path);
      yield* checkSource(gate.artifact, path, [step.id, ...before]);
    }
    if (step.when) {
      const path = ['steps', position, 'when'];
      yield* checkCondition(step.when, path, workflow);
      yield* checkSource(step.when.artifact, path, before);
    }
  }
}

function* checkGate(gate: GateDefinition, path: Path): Generator<Finding> {
  const extras = gate.check || gate.run ? ['expect', 'timeout'] : [];
  const keys = Object.keys(gate).filter((key) => !key.startsWith('x-') && !extras.includes(key));
  if (!hasForm(keys, gateForms)) {
    const message = `A gate is one of ${showForms(gateForms)}; check and run also take expect and timeout. Give each gate its own list item.`;
    yield { code: 'invalid_gate', path, message };
  }
  if (gate.run?.[0] === '')
    yield { code: 'invalid_gate', path: [...path, 'run'], message: '"run" must start with a program.' };
}

function* checkCondition(when: ConditionDefinition, path: Path, workflow: WorkflowDefinition): Generator<Finding> {
  if (!hasForm(Object.keys(when), conditionForms)) {
    yield { code: 'invalid_condition', path, message: `"when" is one of ${showForms(conditionForms)}.` };
  }
  if (when.input) {
    yield* unknownName('unknown_input', [...path, 'input'], 'input', when.input, Object.keys(workflow.inputs ?? {}));
    const allowed = workflow.inputs?.[when.input]?.enum?.map(String);
    for (const value of allowed ? (when.in ?? []) : []) {
      yield* unknownName('invalid_value', [...path, 'in'], `${when.input} value`, String(value), allowed ?? []);
    }
  }
  try {
    compilePattern(when.matches ?? when.not_matches ?? '');
  } catch (error) {
    yield { code: 'invalid_pattern', path, message: `${(error as Error).message}.` };
  }
}

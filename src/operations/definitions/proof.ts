import { fieldRules } from '../../artifact/type.js';
import type { Pin } from '../../generated/pin.js';
import type { Domains } from '../../machine/analysis/choices.js';
import { prove } from '../../machine/analysis/faults.js';
import type { Unsaved } from '../../project/definition-files.js';
import type { Project } from '../../project/project.js';
import { type DefinitionFile, nameOf } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { rejectProblems } from '../../workflow/problem.js';
import { buildWorkflow } from '../../workflow/workflow.js';
import { parseYaml } from '../../workflow/yaml.js';

export const SCENARIOS = 'scenarios.yaml';

/** What each artifact's type lets its fields hold when its step is completed. */
export function domainsOf({ definition, types }: Pin): Domains {
  const entries = Object.entries(definition.artifacts ?? {}).map(([key, { type }]) => {
    const rules = types[type]?.definition ?? { id: type };
    const allowed = fieldRules(rules).map(
      ({ key: field, required, types: kinds, values = kinds.join() === 'boolean' ? [true, false] : undefined }) => [
        field,
        { required, values: values?.map(String) },
      ],
    );
    const demanded = Object.entries(rules.validation?.completion_front_matter ?? {}).map(([field, value]) => [
      field,
      { required: true, values: [value].flat().map(String) },
    ]);
    return [key, Object.fromEntries([...allowed, ...demanded]) as Domains[string]] as const;
  });
  return Object.fromEntries(entries);
}

/** Makes every check of a workflow. The model checker comes last, since it needs a definition that compiles. */
export async function checkWorkflow(project: Project, file: DefinitionFile, unsaved?: Unsaved) {
  const { pin, verify } = loadWorkflow(project, file, unsaved);
  await verify();
  const { faults, states, unchecked } = prove(buildWorkflow(pin.definition), domainsOf(pin));
  if (pin.definition.publishes?.length && !pin.definition.steps.some(({ action }) => action === 'publish')) {
    const message = 'Nothing is ever published. Give a step "action: publish", or remove "publishes".';
    faults.push({ code: 'never_published', path: ['publishes'], message, step: '', trace: [] });
  }
  if (faults.length) {
    const { place } = parseYaml(file.text);
    const problems = faults.map((fault) => ({ ...place(fault), step: fault.step, trace: fault.trace }));
    rejectProblems('workflow_invalid', nameOf(file), problems);
  }
  return { pin, model: { states, complete: unchecked.length === 0, unchecked } };
}

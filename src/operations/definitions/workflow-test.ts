import { dirname } from 'node:path';
import { OwlError } from '../../errors.js';
import { validate } from '../../generated/scenarios-validator.js';
import { playScenario, reachableTransitions } from '../../machine/analysis/scenario.js';
import { inside } from '../../project/containment.js';
import { readAuthored } from '../../project/files.js';
import { Registry } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { rejectProblems } from '../../workflow/problem.js';
import { readDocument } from '../../workflow/schema.js';
import { buildWorkflow } from '../../workflow/workflow.js';
import { operation } from '../operation.js';
import { findDefinition } from './files.js';
import { domainsOf, SCENARIOS } from './proof.js';

export default operation({
  summary: "Play a workflow's scenarios.yaml on its machine, with no agent and no task.",
  description: 'It also lists the transitions that a task can take and no scenario does.',
  access: 'reads',
  input: { workflow: { type: 'string', required: true, about: "A workflow's id, or the path of its YAML file." } },
  async run(session, input) {
    const definition = findDefinition(session, new Registry(session.project, 'workflows'), input.workflow);
    const { pin } = loadWorkflow(session.project, definition);
    const file = inside(dirname(definition.path), SCENARIOS);
    const text = readAuthored(file);
    if (text === undefined)
      throw new OwlError('scenarios_invalid', `There is no ${file}.`, {
        fix: `Write it: owl workflow edit ${pin.definition.id} --file scenarios.yaml --body -`,
      });
    const { value, problems, place } = readDocument(text, file, validate);
    const { scenarios } = value ?? rejectProblems('scenarios_invalid', file, problems);

    const [workflow, domains, covered] = [buildWorkflow(pin.definition), domainsOf(pin), new Set<string>()];
    const failures = scenarios.flatMap((scenario, position) => {
      const failure = playScenario(workflow, domains, scenario, ['scenarios', position], covered);
      return failure ? [place({ ...failure, message: `"${scenario.name}": ${failure.message}` })] : [];
    });
    if (failures.length) rejectProblems('scenario_failed', file, failures);
    const reachable = [...reachableTransitions(workflow, domains)];
    const uncovered = reachable.filter((transition) => !covered.has(transition));
    return { id: workflow.id, passed: scenarios.length, transitions: reachable.length, uncovered };
  },
});

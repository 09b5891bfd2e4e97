import { Registry } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { describeCondition, summariseGate } from '../../workflow/gate.js';
import { buildWorkflow } from '../../workflow/workflow.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Show a workflow's steps and its definition.",
  access: 'reads',
  input: { workflow: { type: 'string', required: true, about: "A workflow's id." } },
  async run({ project }, input) {
    const file = new Registry(project, 'workflows').read(input.workflow);
    const { definition } = loadWorkflow(project, file).pin;
    const steps = [...buildWorkflow(definition).steps.values()].map(
      ({ id, session_type, optional, requires, creates, variants, gates, action, when }) => ({
        ...{ id, session_type, optional, requires, creates, variants, action },
        when: when && describeCondition(when),
        gates: gates.map(summariseGate),
      }),
    );
    return { id: file.id, source_path: file.path, definition, steps };
  },
});

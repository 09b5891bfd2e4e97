import { Registry } from '../../project/registry.js';
import { operation } from '../operation.js';
import { findDefinition } from './files.js';
import { checkWorkflow } from './proof.js';

export default operation({
  summary: 'Check a workflow with its prompts and artifact types, then model-check its machine.',
  description:
    'The model checker finds a step that can never run, a task that cannot finish, a loop without a bound, and an artifact that may not exist where it is used.',
  access: 'reads',
  input: { workflow: { type: 'string', required: true, about: "A workflow's id, or the path of its YAML file." } },
  async run(session, input) {
    const file = findDefinition(session, new Registry(session.project, 'workflows'), input.workflow);
    const { pin, model } = await checkWorkflow(session.project, file);
    return { valid: true, id: pin.definition.id, source_path: file.path, errors: [], model };
  },
});

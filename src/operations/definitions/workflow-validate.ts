import { Registry } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { operation } from '../operation.js';
import { findDefinition } from './files.js';

export default operation({
  summary: 'Check a workflow, with its prompts and artifact types.',
  access: 'reads',
  input: { workflow: { type: 'string', required: true, about: "A workflow's id, or the path of its YAML file." } },
  async run(session, input) {
    const file = findDefinition(session, new Registry(session.project, 'workflows'), input.workflow);
    const { pin, verify } = loadWorkflow(session.project, file);
    await verify();
    return { valid: true, id: pin.definition.id, source_path: file.path, errors: [] };
  },
});

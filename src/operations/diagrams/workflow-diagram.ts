import { draw } from '../../machine/diagram/draw.js';
import { Registry } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { buildWorkflow } from '../../workflow/workflow.js';
import { findDefinition } from '../definitions/files.js';
import { operation } from '../operation.js';
import { view } from './view.js';

export default operation({
  summary: 'Draw a workflow: its steps, gates, conditions and repair loops.',
  access: 'reads',
  input: {
    workflow: { type: 'string', required: true, about: "A workflow's id, or the path of its YAML file." },
    ...view,
  },
  async run(session, { workflow: name, format = 'text', states }) {
    const file = findDefinition(session, new Registry(session.project, 'workflows'), name);
    const workflow = buildWorkflow(loadWorkflow(session.project, file).pin.definition);
    return { id: workflow.id, format, diagram: await draw(workflow, { format, states }) };
  },
});

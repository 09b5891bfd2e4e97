// All that the page can ask for, by name.
import { OwlError } from '../errors.js';
import { inbox, listWorkflows } from '../operations/all.js';
import validateWorkflow from '../operations/definitions/workflow-validate.js';
import workflowDiagram from '../operations/diagrams/workflow-diagram.js';
import { operation } from '../operations/operation.js';
import changes from '../operations/oversight/changes.js';
import dossier from '../operations/oversight/dossier.js';
import matter from '../operations/oversight/matter.js';
import overview from '../operations/oversight/overview.js';
import pulse from '../operations/oversight/pulse.js';
import timeline from '../operations/oversight/timeline.js';
import workers from '../operations/oversight/workers.js';
import { Registry } from '../project/registry.js';

const workflow = operation({
  summary: "Draw a workflow as far as that is possible, with the checker's findings.",
  access: 'reads',
  input: { workflow: workflowDiagram.input.workflow, states: workflowDiagram.input.states },
  async run(session, input) {
    // The two operations would also take the path of any YAML file.
    const { id, source } = new Registry(session.project, 'workflows').read(input.workflow);
    const checked = await validateWorkflow.run(session, { workflow: id }).then(
      ({ model }) => ({ model, fault: undefined }),
      (error: unknown) => ({ model: undefined, fault: OwlError.from(error).toJSON() }),
    );
    const drawn = await workflowDiagram.run(session, { ...input, format: 'svg' }).catch((error: unknown) => {
      if (!checked.fault) throw error;
    });
    return { id, source, diagram: drawn?.diagram, ...checked };
  },
});

export const views = {
  pulse,
  inbox,
  matter,
  overview,
  dossier,
  timeline,
  changes,
  workers,
  workflows: listWorkflows,
  workflow,
};

import { dirname } from 'node:path';
import { inside } from '../../project/containment.js';
import { withValue } from '../../project/documents.js';
import { readAuthored } from '../../project/files.js';
import { Registry } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { tidyPath } from '../../workflow/path-template.js';
import { invalid, operation } from '../operation.js';
import { newFields, placeFor, saveDefinition, schemaPointer } from './files.js';
import { checkWorkflow, SCENARIOS } from './proof.js';

const TASK_STEPS = `
  - id: work
    session_type: execution
    context: Do what the task's title asks. Replace this prompt, or name a file with context_file.
    # gates:
    #   - check: test
`;

const COMPOSITE_STEPS = `
  - id: split
    session_type: discussion
    context: Split the work, and create a child for each part with \`owl task child create\`.

  - id: work
    session_type: execution
    requires: [split]
    requires_children: true
    context: Check that the children's work fits together.
`;

const scaffold = (id: string, kind: string) => `${schemaPointer('workflows')}
id: ${JSON.stringify(id)}
kind: ${kind}
title: ${JSON.stringify(id)}
use_when: Say here when to choose this workflow.

steps:${kind === 'task' ? TASK_STEPS : COMPOSITE_STEPS}
  - id: archive
    session_type: execution
    requires: [work]
    context: Complete this step to move the task to the archive.
    action: archive
`;

export default operation({
  summary: 'Check, write and register a workflow.',
  access: 'writes',
  input: {
    ...newFields,
    kind: { type: 'string', choices: ['task', 'composite_task'], about: 'The kind of scaffold. The default is task.' },
  },
  async run(session, input) {
    const { project } = session;
    const registry = new Registry(project, 'workflows');
    const place = placeFor(registry, input);
    const original = input.from === undefined ? undefined : registry.read(input.from);
    const prompts = Object.entries(original ? loadWorkflow(project, original).pin.prompts : {});
    const beside = Object.fromEntries(prompts.map(([name, text]) => [tidyPath(name), text]));
    const scenarios = original && readAuthored(inside(dirname(original.path), SCENARIOS));
    if (scenarios) beside[SCENARIOS] = scenarios;
    const text = original
      ? withValue(original.text, original.path, ['id'], input.id)
      : (input.body ?? scaffold(input.id, input.kind ?? 'task'));
    const { pin, model } = await checkWorkflow(project, { ...place, text }, beside);
    const { kind = 'task' } = pin.definition;
    if (input.kind && input.kind !== kind)
      throw invalid(`The workflow's kind is ${kind}, and --kind chooses only a scaffold.`, 'Leave out --kind.');
    return { ...(await saveDefinition(session, 'workflows', { ...place, text }, beside, input.force)), kind, model };
  },
});

import { validate } from '../../generated/scenarios-validator.js';
import { rejectProblems } from '../../workflow/problem.js';
import { readDocument } from '../../workflow/schema.js';
import { operation } from '../operation.js';
import { editDefinition, editFields } from './edit.js';
import { BODY } from './files.js';
import { checkWorkflow, SCENARIOS } from './proof.js';

export default operation({
  summary:
    'Change a workflow, one of its prompts or its scenarios. The result is checked first, and comments are kept.',
  access: 'writes',
  input: { workflow: { type: 'string', required: true, about: "A workflow's id." }, ...editFields },
  run: (session, input) =>
    editDefinition(session, 'workflows', input.workflow, input, async (definition, beside) => {
      const problems = beside[SCENARIOS] === undefined ? [] : readDocument(beside[SCENARIOS], BODY, validate).problems;
      if (problems.length) rejectProblems('scenarios_invalid', BODY, problems);
      return (await checkWorkflow(session.project, definition, beside)).model;
    }),
});

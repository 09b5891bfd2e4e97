import { operation } from '../operation.js';
import { file, readSource } from './edit.js';

export default operation({
  summary: "Print a workflow's YAML, or a file beside it.",
  access: 'reads',
  input: { workflow: { type: 'string', required: true, about: "A workflow's id." }, file },
  run: async (session, input) => readSource(session, 'workflows', input.workflow, input.file),
});

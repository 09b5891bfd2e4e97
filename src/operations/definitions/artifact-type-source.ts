import { operation } from '../operation.js';
import { file, readSource } from './edit.js';

export default operation({
  summary: "Print an artifact type's YAML, or its template.",
  access: 'reads',
  input: { type: { type: 'string', required: true, about: "An artifact type's id." }, file },
  run: async (session, input) => readSource(session, 'artifacts', input.type, input.file),
});

import { loadArtifactType } from '../../project/artifact-types.js';
import { operation } from '../operation.js';
import { editDefinition, editFields } from './edit.js';

export default operation({
  summary: 'Change an artifact type or its template. The result is checked first, and comments are kept.',
  access: 'writes',
  input: { type: { type: 'string', required: true, about: "An artifact type's id." }, ...editFields },
  run: (session, input) =>
    editDefinition(session, 'artifacts', input.type, input, async (definition, beside) =>
      loadArtifactType(definition, beside).verify(),
    ),
});

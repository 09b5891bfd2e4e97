import { loadArtifactType } from '../../project/artifact-types.js';
import { Registry } from '../../project/registry.js';
import { operation } from '../operation.js';
import { findDefinition } from './files.js';

export default operation({
  summary: 'Check an artifact type, with its schema, patterns and template.',
  access: 'reads',
  input: { type: { type: 'string', required: true, about: "An artifact type's id, or the path of its YAML file." } },
  async run(session, input) {
    const file = findDefinition(session, new Registry(session.project, 'artifacts'), input.type);
    const { definition, verify } = loadArtifactType(file);
    await verify();
    return { valid: true, id: definition.id, source_path: file.path, errors: [] };
  },
});

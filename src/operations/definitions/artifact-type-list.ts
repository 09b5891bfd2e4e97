import { OwlError } from '../../errors.js';
import { loadArtifactType } from '../../project/artifact-types.js';
import { Registry } from '../../project/registry.js';
import { operation } from '../operation.js';
import { page, pageOf } from '../fields.js';

function describe(registry: Registry, id: string): { title?: string; description?: string; error?: string } {
  try {
    const { title = id, description } = loadArtifactType(registry.read(id)).definition;
    return { title, description };
  } catch (error) {
    if (error instanceof OwlError) return { error: error.message };
    throw error;
  }
}

export default operation({
  summary: 'List the artifact types.',
  access: 'reads',
  input: page,
  async run({ project }, input) {
    const registry = new Registry(project, 'artifacts');
    const artifact_types = [...registry.entries].map(([id, { source }]) => ({
      id,
      key: id,
      source,
      ...describe(registry, id),
    }));
    return { artifact_types: pageOf(artifact_types, input), total: artifact_types.length };
  },
});

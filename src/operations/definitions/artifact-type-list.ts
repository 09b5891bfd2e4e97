import { attempt, OwlError } from '../../errors.js';
import { loadArtifactType } from '../../project/artifact-types.js';
import { Registry } from '../../project/registry.js';
import { page, pageOf } from '../fields.js';
import { operation } from '../operation.js';

function describe(registry: Registry, id: string): { title?: string; description?: string; error?: string } {
  const type = attempt(() => loadArtifactType(registry.read(id)).definition);
  return type instanceof OwlError
    ? { error: type.message }
    : { title: type.title ?? id, description: type.description };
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

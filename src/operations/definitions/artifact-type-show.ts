import { describeRules } from '../../artifact/type.js';
import { loadArtifactType } from '../../project/artifact-types.js';
import { Registry } from '../../project/registry.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Show an artifact type's rules, template and definition.",
  access: 'reads',
  input: { type: { type: 'string', required: true, about: "An artifact type's id." } },
  async run({ project }, input) {
    const file = new Registry(project, 'artifacts').read(input.type);
    const type = loadArtifactType(file);
    const { definition, template } = type;
    return {
      id: file.id,
      source_path: file.path,
      definition,
      validation: definition.validation ?? {},
      front_matter: definition.front_matter ?? {},
      rules: describeRules(type),
      template,
    };
  },
});

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fieldRules, sectionRules } from '../../artifact/type.js';
import { validate } from '../../generated/artifact-validator.js';
import type { ArtifactTypeDefinition } from '../../generated/artifact.js';
import { loadArtifactType } from '../../project/artifact-types.js';
import { withValue } from '../../project/documents.js';
import { nameOf, Registry } from '../../project/registry.js';
import { tidyPath } from '../../workflow/path-template.js';
import { readDocument } from '../../workflow/schema.js';
import { operation } from '../operation.js';
import { newFields, placeFor, saveDefinition, schemaPointer } from './files.js';

const TEMPLATE = 'templates/default.md';

const scaffold = (id: string) => `${schemaPointer('artifacts')}
id: ${JSON.stringify(id)}
title: ${JSON.stringify(id)}
kind: markdown
default_template: ${TEMPLATE}
validation:
  required_sections: [Summary]
`;

function blankTemplate(definition: ArtifactTypeDefinition): string {
  const keys = fieldRules(definition).filter(({ required }) => required);
  const front = keys.length ? `---\n${keys.map(({ key }) => `${key}:\n`).join('')}---\n` : '';
  return (
    front +
    sectionRules(definition)
      .map(({ name }) => `## ${name}\n`)
      .join('\n')
  );
}

export default operation({
  summary: 'Check, write and register an artifact type.',
  access: 'writes',
  input: {
    ...newFields,
    template: {
      type: 'document',
      about: "The template's text. A template that is named and missing is made from the rules.",
    },
  },
  async run(session, input) {
    const registry = new Registry(session.project, 'artifacts');
    const place = placeFor(registry, input);
    const original = input.from === undefined ? undefined : registry.read(input.from);
    let text = original
      ? withValue(original.text, original.path, ['id'], input.id)
      : (input.body ?? scaffold(input.id));
    const definition = readDocument(text, nameOf(place), validate).value;
    if (definition && !definition.default_template && input.template !== undefined)
      text = withValue(text, nameOf(place), ['default_template'], TEMPLATE);
    const name = definition?.default_template ?? (input.template === undefined ? undefined : TEMPLATE);
    const isMissing = definition && name && !existsSync(join(dirname(place.path), name));
    const template =
      input.template ??
      (original && loadArtifactType(original).template) ??
      (isMissing ? blankTemplate(definition) : undefined);
    const beside = name && template !== undefined ? { [tidyPath(name)]: template } : {};
    await loadArtifactType({ ...place, text }, beside).verify();
    const saved = await saveDefinition(session, 'artifacts', { ...place, text }, beside, input.force);
    return { ...saved, template_path: name && join(dirname(place.path), name) };
  },
});

import { dirname, join } from 'node:path';
import type { ArtifactType } from '../artifact/type.js';
import { validate } from '../generated/artifact-validator.js';
import { tidyPath } from '../workflow/path-template.js';
import { rejectProblems } from '../workflow/problem.js';
import { readDocument } from '../workflow/schema.js';
import { idMismatch, readBeside, type Unsaved } from './definition-files.js';
import { type DefinitionFile, nameOf } from './registry.js';

export interface LoadedType extends ArtifactType {
  sources: string[];
  /** Checks the schema and patterns inside the definition. It loads ajv, so it is left until it is needed. */
  verify: () => Promise<void>;
}

export function loadArtifactType(file: DefinitionFile, unsaved: Unsaved = {}): LoadedType {
  const reject = rejectProblems.bind(undefined, 'artifact_type_invalid', nameOf(file));
  const { value, problems, place } = readDocument(file.text, nameOf(file), validate);
  const definition = value ?? reject(problems);
  const name = definition.default_template;
  const template = name === undefined ? '' : readBeside(dirname(file.path), name, ['default_template'], unsaved);
  const findings = [...idMismatch(file, definition.id), ...(typeof template === 'string' ? [] : [template])];
  if (typeof template !== 'string' || findings.length) return reject(findings.map(place));
  return {
    definition,
    template,
    sources: [file.path, ...(name === undefined ? [] : [join(dirname(file.path), tidyPath(name))])],
    async verify() {
      const { checkArtifactType } = await import('../artifact/definition.js');
      const faults = checkArtifactType(definition);
      if (faults.length) reject(faults.map(place));
    },
  };
}

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { OwlError } from '../../errors.js';
import { shippedPath } from '../../installation.js';
import { limits } from '../../limits.js';
import { inside, portable } from '../../project/containment.js';
import type { Unsaved } from '../../project/definition-files.js';
import { checkSize, readAuthored, readText } from '../../project/files.js';
import { type DefinitionFile, Registry } from '../../project/registry.js';
import { Checkout } from '../../store/filesystem/checkout.js';
import { tidyPath } from '../../workflow/path-template.js';
import { invalid } from '../operation.js';
import type { Session } from '../session.js';

/** What messages call the text of `--body`, which is in no file until it has passed its checks. */
export const BODY = '<body>';

export const newFields = {
  id: { type: 'string', required: true, about: 'The new id: lower-case letters, digits, _ and -.' },
  body: { type: 'document', about: 'The definition, as YAML. Without it or --from, a working scaffold is written.' },
  from: { type: 'string', about: 'The id of a definition to copy, with its files.' },
  force: { type: 'boolean', about: 'Replace a definition that has this id.' },
} as const;

/** A registered definition, or one that is named by the path of its YAML file. */
export function findDefinition({ cwd, project }: Session, registry: Registry, name: string): DefinitionFile {
  if (!/\.ya?ml$/i.test(name)) return registry.read(name);
  const path = resolve(cwd, name);
  const text = readAuthored(path);
  if (text === undefined) throw invalid(`There is no file ${path}.`, 'Give an id, or the path of a YAML file.');
  return { id: '', source: portable(project.roles.control, path), path, text };
}

/** Where a new definition goes. Nothing is read from or written to a place that its id should not name. */
export function placeFor(
  registry: Registry,
  { id, body, from }: { id: string; body?: string; from?: string },
): Omit<DefinitionFile, 'text'> {
  const place = registry.locate(id);
  if (!/^(?!constructor$)[a-z][a-z0-9_-]{0,63}$/.test(id))
    throw invalid(`"${id}" is not an id.`, 'Use lower-case letters, digits, _ and -, and start with a letter.');
  if (body !== undefined && from !== undefined) throw invalid('Give --body or --from, not both.');
  checkSize('The definition', Buffer.byteLength(body ?? ''), limits.definitionBytes);
  return { ...place, label: body === undefined ? undefined : BODY };
}

const SCHEMAS = { workflows: 'schemas/workflow.json', artifacts: 'schemas/artifact.json' };

/** Gives an editor completion and checks. The schema is copied into the project, so the line holds on every machine. */
export const schemaPointer = (kind: keyof typeof SCHEMAS) => `# yaml-language-server: $schema=../../${SCHEMAS[kind]}`;

/** Writes a checked definition and the files beside it, and registers it, all or nothing. */
export function saveDefinition(
  session: Session,
  kind: 'workflows' | 'artifacts',
  file: DefinitionFile,
  beside: Unsaved,
  force: boolean | undefined,
) {
  return new Checkout(session.project).change((write) => {
    const replaced = (readText(file.path) ?? file.text) !== file.text;
    if (replaced && !force) throw new OwlError('already_exists', `${file.path} exists.`);
    const registry = new Registry(session.project, kind);
    const registered = registry.registering([file.id]);
    // A repeat of the command leaves alone the files that have been edited since.
    const isRepeat = existsSync(file.path) && !force;
    write(file.path, file.text);
    for (const [name, text] of isRepeat ? [] : Object.entries(beside))
      write(inside(dirname(file.path), tidyPath(name)), text);
    if (file.text.includes(schemaPointer(kind)))
      write(inside(session.project.roles.control, SCHEMAS[kind]), readText(shippedPath(SCHEMAS[kind])) ?? '');
    if (registered) write(registry.path, registered);
    return { id: file.id, path: file.path, registered: true, replaced };
  });
}

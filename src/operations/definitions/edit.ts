import { dirname } from 'node:path';
import { OwlError } from '../../errors.js';
import { limits } from '../../limits.js';
import { suggest } from '../../nearest.js';
import { inside, portable } from '../../project/containment.js';
import type { Unsaved } from '../../project/definition-files.js';
import { withValue } from '../../project/documents.js';
import { checkSize, namesIn, readAuthored } from '../../project/files.js';
import { type DefinitionFile, Registry } from '../../project/registry.js';
import { Checkout } from '../../store/filesystem/checkout.js';
import { tidyPath } from '../../workflow/path-template.js';
import { parseYaml } from '../../workflow/yaml.js';
import { pairsOf } from '../fields.js';
import { type Input, invalid } from '../operation.js';
import type { Session } from '../session.js';
import { BODY } from './files.js';

type Kind = 'workflows' | 'artifacts';

export const file = {
  type: 'string',
  about: 'A file beside the definition, such as a prompt or template. The default is the definition itself.',
} as const;

export const editFields = {
  file,
  body: { type: 'document', about: "The file's whole new text." },
  set: {
    type: 'strings',
    about:
      'A value of the definition, as path=YAML. A step is named by its id, as in steps.plan.optional=true. null removes it.',
  },
} as const;

export function readSource({ project }: Session, kind: Kind, id: string, name: string | undefined) {
  const definition = new Registry(project, kind).read(id);
  const folder = dirname(definition.path);
  const path = name === undefined ? definition.path : inside(folder, tidyPath(name));
  const body = readAuthored(path);
  if (body === undefined) throw invalid(`${id} has no file "${name ?? ''}". ${suggest(name ?? '', namesIn(folder))}`);
  return { id, path, body };
}

/** Text that is no YAML, such as a sentence with a colon in it, is taken as text. */
function valueOf(typed: string): unknown {
  const { value, problems } = parseYaml(`value: ${typed}`, { wordsAsWritten: true });
  if (problems[0] && /^[[{"']/.test(typed)) throw invalid(`"${typed}" is not well-formed: ${problems[0].message}`);
  return problems[0] || /^[^[{"'].* #/s.test(typed) ? typed : (value as { value: unknown }).value;
}

/** Changes a definition or a file beside it. `check` sees the result before anything is written. */
export async function editDefinition<Checked>(
  session: Session,
  kind: Kind,
  id: string,
  input: Input<typeof editFields>,
  check: (definition: DefinitionFile, beside: Unsaved) => Promise<Checked>,
) {
  if (input.body === undefined && (input.file !== undefined || !input.set?.length))
    throw invalid('Give --body, or --set.');
  if (input.body?.trim() === '')
    throw invalid('The body is empty, so nothing was written.', 'Pipe the text into --body -.');
  checkSize('The text', Buffer.byteLength(input.body ?? ''), limits.definitionBytes);
  const registry = new Registry(session.project, kind);
  const original = registry.read(id);
  const folder = dirname(original.path);
  const target = input.file === undefined ? original.path : inside(folder, tidyPath(input.file));
  const beside = target === original.path || input.body === undefined ? {} : { [portable(folder, target)]: input.body };
  const body = target === original.path ? input.body : undefined;
  const label = body === undefined ? undefined : BODY;
  const text = [...pairsOf('set', input.set)].reduce(
    (edited, [path, typed]) => withValue(edited, label ?? original.path, path.split('.'), valueOf(typed)),
    body ?? original.text,
  );
  const checked = await check({ ...original, text, label }, beside).catch((error: unknown) => {
    // The lines that a fault names are those of a text that was never written.
    if (!input.set?.length || !(error instanceof OwlError) || error.details.file !== original.path) throw error;
    throw new OwlError(error.code, `With that change, ${error.message}`, {
      fix: 'Nothing was written. Correct the --set, or add another that mends the fault.',
      details: error.details,
    });
  });

  const writes = new Map([
    ...(text === original.text ? [] : [[original.path, text] as const]),
    ...Object.values(beside).map((whole) => [target, whole] as const),
  ]);
  await new Checkout(session.project).change((write) => {
    if (registry.read(id).text !== original.text)
      throw new OwlError('busy', `${original.path} changed while the edit was being checked.`);
    for (const [path, whole] of writes) write(path, whole);
  });
  return { id, written: [...writes.keys()], checked };
}

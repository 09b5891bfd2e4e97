import { isScalar } from 'yaml';
import type { FrontMatter } from '../../artifact/front-matter.js';
import { nearest } from '../../nearest.js';
import { error, type Fault, warning } from './fault.js';

/** The format's keys that hold text, each with its greatest length. */
const TEXTS = { name: 64, description: 1024, compatibility: 500, license: Infinity, 'allowed-tools': Infinity };
const KEYS = [...Object.keys(TEXTS), 'metadata'];

const HOST_KEYS = new Map(
  Object.entries({
    'Claude Code': ['arguments', 'when_to_use', 'disallowed-tools', 'model', 'effort', 'agent', 'hooks'],
    'Claude Code and VS Code': ['argument-hint', 'user-invocable', 'context'],
    'Claude Code and Cursor': ['paths'],
    'Claude Code, VS Code and Cursor': ['disable-model-invocation'],
  }).flatMap(([hosts, keys]) => keys.map((key) => [key, hosts] as const)),
);

const isTextMap = (value: unknown) =>
  value instanceof Object && !Array.isArray(value) && Object.values(value).every((item) => typeof item === 'string');

/** Checks the front matter of the skill in a folder named `folder`. */
export function* checkHeader(text: string, { fields, yaml, fault }: FrontMatter, folder: string): Iterable<Fault> {
  if (fault) {
    yield error('invalid_front_matter', fault.line, fault.description, fault.fix);
    return;
  }
  if (!yaml || !text.startsWith('---')) {
    const fix = 'Make the first line ---, then give name and description, then --- again.';
    yield error('missing_front_matter', 1, 'The file does not begin with front matter.', fix);
    if (!yaml) return;
  }
  const lineOf = (key: string) => yaml.place({ code: '', path: [key], message: '' }).line;

  for (const [key, limit] of Object.entries(TEXTS)) {
    const value = fields[key] ?? '';
    const line = lineOf(key);
    if (typeof value !== 'string') {
      const fix = key === 'allowed-tools' ? 'Put the tools on one line, with spaces between.' : 'Put it in quotes.';
      yield error('invalid_type', line, `"${key}" must be text.`, fix);
    } else if (!value.trim() && key === 'name') {
      yield error('missing_key', line, 'The skill has no name.', `Add "name: ${folder}".`);
    } else if (!value.trim() && key === 'description') {
      yield error('missing_key', line, 'The skill has no description.', 'Say what it does, and when to use it.');
    } else if (value.length > limit) {
      yield error('too_long', line, `"${key}" has ${value.length} characters.`, `Shorten it to ${limit} or fewer.`);
    } else if (key === 'name') yield* checkName(value, folder, line);
  }

  const description = yaml.document.get('description', true);
  if (isScalar(description) && description.type === 'PLAIN' && /^\S/.test(description.comment ?? '')) {
    const message = 'The description ends at " #", which starts a comment.';
    yield warning('cut_description', lineOf('description'), message, 'Put it in quotes.');
  }
  if (!isTextMap(fields.metadata ?? {})) {
    const fix = 'Write "key: value" lines under it, with quotes around numbers.';
    yield error('invalid_type', lineOf('metadata'), '"metadata" must map keys to text.', fix);
  }
  for (const key of Object.keys(fields)) if (!KEYS.includes(key)) yield strayKey(key, lineOf(key));
}

function* checkName(name: string, folder: string, line: number): Iterable<Fault> {
  if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) {
    const fix = 'Use a-z, 0-9 and single hyphens between them, in the name and its folder.';
    yield error('invalid_name', line, `"${name}" is no valid name, and VS Code drops such a skill silently.`, fix);
  } else if (name !== folder)
    yield error('name_mismatch', line, `The name is "${name}", and the folder is "${folder}".`, 'Rename one of them.');
}

function strayKey(key: string, line: number): Fault {
  const hosts = HOST_KEYS.get(key);
  if (hosts) return warning('host_key', line, `"${key}" works only in ${hosts}.`, 'Do not depend on it elsewhere.');
  const meant = nearest(key, [...KEYS, ...HOST_KEYS.keys()]);
  const fix = meant ? `Write "${meant}".` : 'Move it under "metadata".';
  return warning('unknown_key', line, `"${key}" is not a key of the format.`, fix);
}

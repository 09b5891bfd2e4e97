import { lstatSync, readFileSync } from 'node:fs';
import { OwlError } from '../../../errors.js';
import { hashText } from '../../../hash.js';
import { inside, portable } from '../../../project/containment.js';
import { ifPresent, replaceFile } from '../../../project/files.js';
import { invalid } from '../../operation.js';

export const MARK = '<!-- owl context ';

/** The first line holds the hash of the rest, which tells a snapshot from a file that someone wrote or edited. */
export const marked = (body: string) => `${MARK}${hashText(body)} -->\n${body}`;

function isUntouchedSnapshot(path: string): boolean {
  const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  return text === marked(text.slice(text.indexOf('\n') + 1));
}

export function writeSnapshot(root: string, out: string, text: string): string {
  const path = inside(root, out);
  if (/(^|\/)\.git(\/|$)/i.test(portable(root, path))) throw invalid(`"${out}" lies in git's own folder.`);
  const stats = ifPresent(() => lstatSync(path));
  if (stats && !(stats.isFile() && isUntouchedSnapshot(path)))
    throw new OwlError('already_exists', `${path} exists, and is not a snapshot as Owl wrote it.`, {
      fix: 'Name another file with --out, or move this one away.',
      details: { path },
    });
  replaceFile(path, text);
  return path;
}

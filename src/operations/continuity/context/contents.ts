import { isAbsolute } from 'node:path';
import { withUnixLines } from '../../../artifact/text.js';
import { inside, portable } from '../../../project/containment.js';
import { readAuthored } from '../../../project/files.js';
import { escapes, tidyPath } from '../../../workflow/path-template.js';
import { matcherOf } from '../../engine/scope.js';
import type { ShownFiles } from './shown-files.js';
import { plainName } from './tree.js';

export interface LeftOut {
  path: string;
  reason: string;
}

const MANIFEST =
  /^(package\.json|deno\.jsonc?|pnpm-workspace\.yaml|pyproject\.toml|setup\.cfg|requirements\.txt|Cargo\.toml|go\.(mod|work)|Gemfile|pom\.xml|(build|settings)\.gradle(\.kts)?|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|[^/]+\.(csproj|gemspec|cabal))$/;
const README = /^readme(\.\w+)?$/i;
const MOST_MANIFESTS = 12;
/** Less than this of a file says nothing. */
const LEAST_BYTES = 300;

function listedIn(root: string): string[] {
  return withUnixLines(readAuthored(inside(root, '.contextdump')) ?? '')
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter(Boolean);
}

/** The files that `--include` and `.contextdump` name, in that order, and then the manifests and the README. */
export async function wantedFiles(root: string, files: ShownFiles, include: string[], leftOut: LeftOut[]) {
  const wanted = new Set<string>();
  for (const given of new Set([...include, ...listedIn(root)])) {
    const path = isAbsolute(given) ? portable(root, given) : tidyPath(given);
    if (escapes(path)) leftOut.push({ path: given, reason: 'outside the project' });
    else {
      const matches = files.paths.includes(path) ? [path] : files.paths.filter(await matcherOf([path]));
      for (const match of matches.length > 0 ? matches.sort() : [path]) wanted.add(match);
    }
  }
  const depth = (path: string) => path.split('/').length;
  const manifests = files.paths
    .filter((path) => MANIFEST.test(path.slice(path.lastIndexOf('/') + 1)) || README.test(path))
    .sort((a, b) => depth(a) - depth(b) || Number(README.test(a)) - Number(README.test(b)) || (a < b ? -1 : 1));
  return { named: [...wanted], usual: manifests.filter((path) => !wanted.has(path)).slice(0, MOST_MANIFESTS) };
}

function blockOf(path: string, text: string, note: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `## ${plainName(path)}${note}\n\n${fence}\n${text.trimEnd()}\n${fence}\n\n`;
}

const frameOf = (path: string) => Buffer.byteLength(blockOf(path, '', ' (the start of 0000000000 bytes)')) + 20;

/** What some files would take, as far as it is under `most`. */
function needOf(files: ShownFiles, paths: string[], most: number): number {
  let need = 0;
  for (const path of paths) if ((need += files.size(path) + frameOf(path)) >= most) return most;
  return need;
}

/** Each file as a block of Markdown, within `bytes`. A large file leaves up to half for those after it. */
export function contentBlocks(files: ShownFiles, paths: string[], bytes: number, leftOut: LeftOut[]) {
  const blocks: { path: string; cut: boolean; block: string }[] = [];
  let left = bytes;
  for (const [at, path] of paths.entries()) {
    const reason = left < LEAST_BYTES ? 'no room' : files.objection(path);
    if (reason) {
      leftOut.push({ path, reason });
      continue;
    }
    const size = files.size(path);
    const kept = size + frameOf(path) > left / 2 ? needOf(files, paths.slice(at + 1), left / 2) : 0;
    const taken = Math.min(size, Math.max(0, Math.floor(Math.max(left - kept, LEAST_BYTES)) - frameOf(path)));
    const start = files.start(path, taken);
    const cut = size > taken;
    const block = start === undefined ? undefined : blockOf(path, start, cut ? ` (the start of ${size} bytes)` : '');
    if (block && Buffer.byteLength(block) <= left) {
      blocks.push({ path, cut, block });
      left -= Buffer.byteLength(block);
    } else leftOut.push({ path, reason: block ? 'no room' : 'looks like a secret' });
  }
  return blocks;
}

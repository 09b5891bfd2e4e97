// Recognises a change to the code in another clone, where it may have been committed, merged or rebased since.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashText } from '../hash.js';
import { limits } from '../limits.js';
import type { Tree } from '../machine/state.js';
import { ifPresent } from '../project/files.js';
import type { CodeMarks, FileMark } from '../store/store.js';
import { askGit, splitZ } from './git.js';
import { looksSecret } from './secrets.js';
import type { WorkingTree } from './working-tree.js';

const LINES_A_FILE = 40;
const VERSIONS_A_FILE = 20;
const PATHS_A_COMMAND = 200;
/** Allows for the clocks of other machines. */
const SKEW_MS = 5 * 60_000;

const hashLines = (lines: string[]) =>
  new Set(lines.flatMap((line) => (/[\p{L}\p{N}]/u.test(line) ? [hashText(line.trim()).slice(0, 8)] : [])));

function textAt({ repository }: WorkingTree, path: string): string {
  const file = join(repository.folder, path);
  const stats = ifPresent(() => statSync(file));
  return stats?.isFile() && stats.size <= limits.artifactBytes ? readFileSync(file, 'utf8') : '';
}

/** Reads git's raw format. */
function entriesIn(output: string): [path: string, mark: FileMark][] {
  const words = splitZ(output);
  const blob = (hash = '') => (/^0*$/.test(hash) ? null : hash);
  return words.flatMap((word, at) => {
    const [, , before, after] = word.split(' ');
    return at % 2 ? [] : [[words[at + 1] ?? '', { before: blob(before), after: blob(after) }]];
  });
}

/** Marks for each file that differs. `to` is the tree as it is on disk. A secret never travels, so it gets none. */
export async function marksBetween(tree: WorkingTree, from: Tree, to: Tree): Promise<CodeMarks> {
  const [raw, patch] = await Promise.all([
    tree.compare(from, to, ['-z', '--raw']),
    tree.compare(
      from,
      to,
      ['-p', '--unified=0', '--full-index', '--no-ext-diff', '--no-textconv'],
      [],
      limits.artifactBytes,
    ),
  ]);
  const hunks = new Map(
    patch.split(/^diff --git /m).map((part) => [/^index \w+\.\.(\w+)/m.exec(part)?.[1], part.split(/^@@.*/m).slice(1)]),
  );
  const marks = entriesIn(raw).flatMap(([path, mark]): [string, FileMark][] => {
    if (looksSecret(join(tree.repository.folder, path))) return [];
    const lines = hunks.get(mark.after ?? '')?.flatMap((hunk) => hunk.split('\n')) ?? [];
    const signed = (sign: string) => [
      ...hashLines(lines.flatMap((line) => (line.startsWith(sign) ? [line.slice(1)] : []))),
    ];
    const kept = hashLines(lines.length > 0 ? textAt(tree, path).split('\n') : []);
    const spread = (hashes: string[]) => hashes.sort().slice(0, LINES_A_FILE);
    const added = spread(signed('+').filter((hash) => kept.has(hash)));
    const removed = spread(signed('-').filter((hash) => !kept.has(hash)));
    return [[path, { ...mark, ...(added.length + removed.length > 0 && { added, removed }) }]];
  });
  return Object.fromEntries(marks);
}

function bearsLines({ added, removed = [] }: FileMark, text: string): boolean {
  const lines = hashLines(text.split('\n'));
  return (
    added !== undefined &&
    text !== '' &&
    added.every((hash) => lines.has(hash)) &&
    !removed.some((hash) => lines.has(hash))
  );
}

/** The marked files whose change is neither in this tree, nor in a commit that it has had `since`. */
export async function unmatched(tree: WorkingTree, now: Tree, marks: CodeMarks, since: string): Promise<string[]> {
  const { folder } = tree.repository;
  const blobs = await tree.blobs(now);
  const doubtful = Object.entries(marks).filter(([path, mark]) => {
    const blob = blobs.get(path) ?? null;
    return blob !== mark.after && (blob === mark.before || !bearsLines(mark, textAt(tree, path)));
  });
  if (doubtful.length === 0) return [];
  const log = ['--literal-pathspecs', 'log', '--format=', '--raw', '-z', '--no-abbrev', '--no-renames', '--relative'];
  const range = [
    '--full-history',
    '--no-show-signature',
    `--since=${new Date(Date.parse(since) - SKEW_MS).toISOString()}`,
  ];
  const paths = doubtful.length > PATHS_A_COMMAND ? [] : doubtful.map(([path]) => path);
  const history = entriesIn((await askGit(folder, [...log, ...range, '--', ...paths])) ?? '');
  const isInHistory = async (path: string, mark: FileMark) => {
    const versions = history.flatMap(([name, { after }]) => (name === path && after !== mark.before ? [after] : []));
    if (versions.includes(mark.after)) return true;
    for (const version of mark.added ? versions.slice(-VERSIONS_A_FILE) : [])
      if (version && bearsLines(mark, (await askGit(folder, ['cat-file', 'blob', version])) ?? '')) return true;
    return false;
  };
  const lacking: string[] = [];
  for (const [path, mark] of doubtful) if (!(await isInHistory(path, mark))) lacking.push(path);
  return lacking;
}

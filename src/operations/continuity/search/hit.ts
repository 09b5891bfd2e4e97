import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { withUnixLines } from '../../../artifact/text.js';
import { ifPresent } from '../../../project/files.js';
import type { Catalogue } from './index-file.js';
import type { Match } from './ranking.js';
import { Area, taskIdOf, textOf, TITLE_FILES } from './sources.js';
import { fold, type Sought } from './words.js';

export interface Hit {
  kind: 'task' | 'document' | 'pattern';
  task_id?: string;
  archived?: boolean;
  title: string;
  /** The file that matches best, or a task's folder where only its title does. */
  path: string;
  line?: number;
  snippet: string;
  score: number;
}

const SNIPPET_LENGTH = 200;
const LEAD = 60;

/** The line with the most words of the query, cut down to the place of the first. */
function snippetOf(body: string, words: string[]): { line: number; snippet: string } | undefined {
  const lines = withUnixLines(body).split('\n');
  const counts = lines.map(fold).map((line) => words.filter((word) => line.includes(word)).length);
  const at = counts.reduce((best, count, position) => (count > (counts[best] ?? 0) ? position : best), 0);
  if (!counts[at]) return undefined;
  const text = (lines[at] ?? '').replace(/\s+/g, ' ').trim();
  // Folding changes lengths, so the place is found in the text as written.
  const hasWord = (from: number) => {
    const stretch = fold(text.slice(from, from + SNIPPET_LENGTH - LEAD / 2));
    return words.some((word) => stretch.includes(word.slice(0, LEAD / 2)));
  };
  let start = 0;
  while (start + SNIPPET_LENGTH < text.length && !hasWord(start)) start += LEAD;
  const end = start + SNIPPET_LENGTH;
  const shown = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return { line: at + 1, snippet: `${start > 0 ? '…' : ''}${shown}${end < text.length ? '…' : ''}` };
}

function aboutTask(folder: string): { title: string; archived?: unknown } {
  try {
    return textOf(TITLE_FILES.map((name) => join(folder, name)).find((path) => existsSync(path)) ?? folder, Area.task);
  } catch {
    // The record is among the search's unread files, and the artifacts are of use without it.
    return { title: '' };
  }
}

/** Undefined where the pieces of a long word turn out to lie apart, or the files have just gone. */
export function hitOf(match: Match, { paths, areas }: Catalogue, sought: Sought[], archive?: string): Hit | undefined {
  const [home = '', area = 0] = [paths[match.owner], areas[match.owner]];
  const files = match.files().flatMap((at) => {
    const path = paths[at] ?? '';
    return ifPresent(() => ({ path, ...textOf(path, area) })) ?? [];
  });
  const words = sought.map(({ word }) => word);
  const text = fold(files.map(({ title, body }) => `${title}\n${body}`).join('\n'));
  if (!words.every((word) => text.includes(word))) return undefined;

  const isTask = area === Area.task;
  const { title = '', archived } = (isTask ? aboutTask(home) : files[0]) ?? {};
  const best = files.find(({ body }) => body);
  return {
    kind: isTask ? 'task' : area === Area.document ? 'document' : 'pattern',
    ...(isTask && { task_id: taskIdOf(basename(home)), archived: archived === true || dirname(home) === archive }),
    title,
    path: best?.path ?? home,
    ...((best && snippetOf(best.body, words)) ?? { snippet: title }),
    score: Math.round(match.score),
  };
}

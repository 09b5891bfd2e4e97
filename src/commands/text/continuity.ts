import type context from '../../operations/continuity/context.js';
import type handoff from '../../operations/continuity/handoff.js';
import type { Resumption } from '../../operations/continuity/resume.js';
import type search from '../../operations/continuity/search.js';
import type { ResultOf } from '../../operations/operation.js';
import { cardText } from './card.js';
import { columns, count, lines, more, paragraphs, section } from './layout.js';

const bullets = (title: string, items: string[] = []) => section(title, lines(items.map((item) => `- ${item}`)));

export function handoffText({ task_id, path, command }: ResultOf<typeof handoff>): string {
  return lines(`Saved a handoff for ${task_id}: ${path}`, `The next session runs: ${command}`);
}

export function resumeText({ task, handoff, repository, differences, cut, ...rest }: Resumption): string {
  const facts = [
    ['Steps', task?.steps.join(', ')],
    ['Folder', rest.folder],
    ['Artifacts', rest.artifacts?.join(', ')],
    ['Last failure', rest.last_failure],
    ['Checkout', [repository?.branch, repository?.commit].filter(Boolean).join(' at ')],
    ['Uncommitted', repository?.changed_files.join(', ')],
    ['Unreadable', rest.unreadable?.join(', ')],
    ['Last handoff', rest.earlier],
  ];
  const changes = Object.entries<string | string[]>({ ...differences }).map(([what, how]) => [
    what === 'elsewhere' ? 'uncommitted elsewhere' : what,
    [how].flat().join(', '),
  ]);
  return paragraphs(
    task &&
      section(
        `${task.id} ${task.title} (${task.workflow}, ${task.status}, ${task.progress})`,
        columns(facts.filter(([, text]) => text)),
      ),
    handoff &&
      section(
        `Handoff by ${handoff.by}, ${handoff.at}${handoff.filed ? ' (filed)' : ''}`,
        lines(
          handoff.summaries,
          bullets('Decisions', handoff.decisions),
          bullets('Gaps', handoff.gaps),
          bullets('Open questions', handoff.questions),
        ) || 'It has no notes.',
      ),
    section('Changed since, which outranks the handoff', columns(changes)),
    cut && `Cut to fit: ${Object.keys(cut.fields).join(', ')}. For all of it: ${cut.rest}`,
    cardText(rest.action),
  );
}

export function snapshotText(result: ResultOf<typeof context>): string {
  if ('text' in result) return result.text;
  return lines(
    `Wrote ${count(result.bytes, 'byte')} to ${result.path}.`,
    result.left_out.map(({ path, reason }) => `Left out ${path}: ${reason}.`),
  );
}

export function searchText({ results, total, unread = [] }: ResultOf<typeof search>): string {
  return paragraphs(
    results.map(({ kind, task_id, archived, title, path, line, snippet }) =>
      section(
        `${task_id ?? kind}  ${title}${archived ? ' (archived)' : ''}`,
        lines(line ? `${path}:${line}` : path, snippet !== title && snippet),
      ),
    ),
    total === 0 && 'Nothing was found.',
    more(results.length, total),
    lines(unread.map(({ path, reason }) => `Not searched: ${path}: ${reason}`)),
  );
}

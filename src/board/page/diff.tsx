import { useMemo } from 'preact/hooks';
import type { View } from './api.js';
import { count, literal } from './marks.js';
import { Bullets, Notice } from './notices.js';

const OPEN_LINES = 400;
const KINDS: Record<string, string | undefined> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };

function fileOf(part: string) {
  const [heading = '', ...rest] = part.replace(/\n$/, '').split('\n');
  // Renames are not looked for, so the heading names one path twice.
  const paths = heading.slice('diff --git '.length);
  const path = paths.slice(Math.ceil(paths.length / 2)).replace(/^("?)b\//, '$1');
  const start = rest.findIndex((line) => line.startsWith('@@'));
  const notes = (start < 0 ? rest : rest.slice(0, start)).filter((line) => !/^(index|---|\+\+\+) /.test(line));
  let number = 0;
  const lines = (start < 0 ? [] : rest.slice(start)).map((text) => {
    const kind = KINDS[text.charAt(0)] ?? '';
    if (text.startsWith('@')) number = Number(/\+(\d+)/.exec(text)?.[1]);
    return { text: literal(text), kind, number: kind === 'hunk' || kind === 'removed' ? '' : number++ };
  });
  return { path: literal(path), note: notes.join(', ').replace(' mode 100644', ''), lines };
}

export function Diff({ diff }: { diff: NonNullable<View<'changes'>['diff']> }) {
  const files = useMemo(
    () =>
      diff.patch
        .split(/^(?=diff --git )/m)
        .filter(Boolean)
        .map(fileOf),
    [diff.patch],
  );
  return (
    <>
      {diff.total_files === 0 && <p class="muted">No file has changed.</p>}
      {diff.truncated && (
        <Notice tone="waiting">
          <strong>The diff is too long to show whole.</strong> It is cut off in file {files.length} of{' '}
          {diff.total_files}.
          <Bullets items={diff.files.slice(files.length - 1)} />
        </Notice>
      )}
      {diff.withheld && (
        <Notice tone="waiting">
          <strong>Not shown: {count(diff.withheld.length, 'file')} that may hold a secret.</strong>
          <Bullets items={diff.withheld} />
        </Notice>
      )}
      {files.map(({ path, note, lines }) => (
        <details class="panel" key={path} open={lines.length <= OPEN_LINES}>
          <summary>
            <strong class="file">{path}</strong>
            <span class="path">{note}</span>
            <span class="tally done">+{lines.filter(({ kind }) => kind === 'added').length}</span>
            <span class="tally stopped">−{lines.filter(({ kind }) => kind === 'removed').length}</span>
          </summary>
          <div class="patch">
            {lines.map(({ text, kind, number }) => (
              <div class={kind} data-line={number}>
                {text}
              </div>
            ))}
          </div>
        </details>
      ))}
    </>
  );
}

import MarkdownIt from 'markdown-it';
import { useMemo, useState } from 'preact/hooks';
import type { Exhibit } from '../../operations/oversight/exhibits.js';
import { literal } from './marks.js';
import { Notice } from './notices.js';

const markdown = new MarkdownIt({ html: false });
markdown.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);
// An image would tell its server that the artifact was read, so it is only named.
markdown.renderer.rules.image = (tokens, at) =>
  markdown.utils.escapeHtml(`[image: ${tokens[at]?.content ?? ''} ${String(tokens[at]?.attrGet('src') ?? '')}]`);
markdown.core.ruler.push('board', ({ tokens }) => {
  for (const [at, token] of tokens.entries()) {
    // A table's alignment is an inline style, which the page's policy forbids.
    const align = /\w+$/.exec(String(token.attrGet('style') ?? ''));
    if (align) token.attrs = [['align', align[0]]];
    const [first] = token.children ?? [];
    if (first?.type === 'text' && tokens[at - 2]?.type === 'list_item_open')
      first.content = first.content.replace(/^\[ \] /, '☐ ').replace(/^\[x\] /i, '☑ ');
    for (const link of token.children?.filter(({ type }) => type === 'link_open') ?? []) {
      link.attrSet('target', '_blank');
      link.attrSet('rel', 'noopener noreferrer');
    }
  }
});

export function Artifact({ artifact, open = true }: { artifact: Exhibit; open?: boolean }) {
  const { key, path, fields, body, source, edited, truncated, fault } = artifact;
  const [asSource, setAsSource] = useState(false);
  const html = useMemo(() => markdown.render(body), [body]);
  return (
    <details class="panel" open={open}>
      <summary>
        <strong>{key}</strong>
        <span class="path">{path}</span>
        {edited && <span class="status waiting">edited since handed in</span>}
      </summary>
      <div class="document">
        <button class="quiet" aria-pressed={asSource} onClick={() => setAsSource(!asSource)}>
          Source
        </button>
        {fault && <Notice tone="stopped">{fault}</Notice>}
        {truncated && <Notice tone="waiting">This is only the start of the file. Read the rest in {path}.</Notice>}
        {asSource ? (
          <pre class="source">{literal(source)}</pre>
        ) : (
          <>
            <dl class="fields">
              {Object.entries(fields).map(([name, value]) => (
                <>
                  <dt>{name}</dt>
                  <dd>{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
                </>
              ))}
            </dl>
            <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />
          </>
        )}
      </div>
    </details>
  );
}

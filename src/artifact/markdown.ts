import MarkdownIt, { type Token } from 'markdown-it';

const markdown = new MarkdownIt({ html: true });
// A line without ">" ends a quote. Left open, each quote would scan on to the next blank line, in quadratic time.
markdown.block.ruler.push('end_of_quote', ({ parentType }) => parentType === 'blockquote', { alt: ['blockquote'] });

/**
 * Shows `visit` each block token, and keeps none: ten megabytes of short list items make twelve million of them.
 * Inline markup is left unparsed.
 */
export function visitBlocks(text: string, visit: (token: Token) => void): void {
  const state = new MarkdownIt.StateBlock(text, markdown, {}, []);
  // These hold a number for each line, and take half the room this way, outside the heap.
  for (const key of ['bMarks', 'eMarks', 'tShift', 'sCount', 'bsCount'] as const) {
    Object.assign(state, { [key]: new Int32Array(state[key]) });
  }
  const push = state.push.bind(state);
  // A rule fills a token in after pushing it, so it is complete only when the next one comes.
  const flush = () => {
    const token = state.tokens.pop();
    if (token) visit(token);
  };
  state.push = (type, tag, nesting) => {
    flush();
    return push(type, tag, nesting);
  };
  markdown.block.tokenize(state, 0, state.lineMax);
  flush();
}

const LONGEST_TITLE = 1000;

/** A title as it reads, without emphasis, links, tags or escapes. */
export function plainTitle(source: string): string {
  const title = source.slice(0, LONGEST_TITLE);
  const tokens = /[*_`~[<&\\]/.test(title) ? markdown.parseInline(title, {})[0]?.children : undefined;
  const text = tokens?.map(({ type, content }) => (type === 'html_inline' ? untagged(content) : content)).join('');
  return (text ?? title).replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** Markdown takes the `<T>` of `List<T>`, and a placeholder such as `<child title>`, for tags too. */
function untagged(tag: string): string {
  return /^<\/?(?:a|b|i|u|em|strong|span|code|img|br|small|sub|sup)[\s/>]/.test(tag) ? '' : tag;
}

const CODE_OR_COMMENT = /(?<!`)(`{1,3})(?!`)[^\n]*?(?<!`)\1(?!`)|<!(?=--)[^]*?(-->|$)/g;

/** Keeps the line breaks. A comment that is never closed is text, unless it opens a block of its own. */
export function withoutComments(text: string, isHtmlBlock: boolean): string {
  // `replace` would hold all of its matches at once.
  const kept: string[] = [];
  let from = 0;
  for (const { 0: match, 1: code, 2: end, index } of text.matchAll(CODE_OR_COMMENT)) {
    if (code || !(end || isHtmlBlock)) continue;
    kept.push(text.slice(from, index) + match.replace(/[^\n]+/g, ''));
    from = index + match.length;
  }
  return kept.join('') + text.slice(from);
}

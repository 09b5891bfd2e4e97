import type { Token } from 'markdown-it';
import type { FrontMatter } from './front-matter.js';
import { plainTitle, visitBlocks, withoutComments } from './markdown.js';
import { asItLooks } from './text.js';

/** A line with something on it, without its list, quote or heading marks, and without comments. */
export interface Line {
  /** Counted from 1 in the whole file. */
  number: number;
  /** `wrapped` continues the line before it. A table's `header` and each `row` have their cells joined by `|`. */
  kind: 'heading' | 'bullet' | 'numbered' | 'paragraph' | 'wrapped' | 'header' | 'row' | 'code';
  /** How many list items it is inside. */
  nesting: number;
  text: string;
}

/** A heading and all that is under it, subheadings included. Its text is the heading's. */
export interface Section extends Line {
  depth: number;
  /** The numbers of the first and last line under the heading. */
  first: number;
  last: number;
  /** Its content is `lines.slice(start, end)`. */
  start: number;
  end: number;
}

export interface Outline {
  /** The file's lines, with the front matter and comments blank. */
  source: string[];
  offset: number;
  lines: Line[];
  sections: Section[];
}

export function readOutline({ body, offset }: Pick<FrontMatter, 'body' | 'offset'>): Outline {
  const text = '\n'.repeat(offset) + asItLooks(body);
  const source = text.replace(/\n$/, '').split('\n');
  const lines: Line[] = [];
  const sections: Section[] = [];
  const open: Section[] = [];
  let [nesting, quotes] = [0, 0];
  let item: Line['kind'] | undefined;
  let heading: Token | undefined;
  let row: { index: number; kind: Line['kind']; cells: string[] } | undefined;

  const add = (index: number, content: string, kind: Line['kind'], then: Line['kind'] = kind) => {
    for (const part of content.split('\n')) {
      index += 1;
      const trimmed = part.trim();
      if (trimmed === '') continue;
      lines.push({ number: index, kind, nesting, text: trimmed });
      [kind, item] = [then, undefined];
    }
  };
  const visible = (content: string, [from, to]: [number, number], isHtmlBlock = false) => {
    if (!content.includes('<!--')) return content;
    const kept = withoutComments(source.slice(from, to).join('\n'), isHtmlBlock).split('\n');
    kept.forEach((line, at) => (source[from + at] = line));
    return withoutComments(content, isHtmlBlock);
  };
  const close = (depth: number, last: number) => {
    while ((open.at(-1)?.depth ?? 0) >= depth) Object.assign(open.pop() ?? {}, { last, end: lines.length });
  };
  const addHeading = ({ tag, map }: Token, content: string) => {
    const [index, under] = map ?? [0, 0];
    const depth = Number(tag.slice(1));
    close(depth, index);
    const start = lines.length + 1;
    const section: Section = {
      number: index + 1,
      kind: 'heading',
      nesting,
      text: plainTitle(content),
      depth,
      first: under + 1,
      last: under,
      start,
      end: start,
    };
    lines.push(section);
    sections.push(section);
    open.push(section);
  };

  visitBlocks(text, (token) => {
    const map = token.map ?? [0, 0];
    switch (token.type) {
      case 'list_item_open':
        item = token.info ? 'numbered' : 'bullet';
        nesting += 1;
        break;
      case 'list_item_close':
        item = undefined;
        nesting -= 1;
        break;
      case 'blockquote_open':
      case 'blockquote_close':
        quotes += token.nesting;
        break;
      case 'heading_open':
        heading = token;
        break;
      case 'tr_open':
        row = { index: map[0], kind: 'row', cells: [] };
        break;
      case 'th_open':
        if (row) row.kind = 'header';
        break;
      case 'tr_close':
        if (row) add(row.index, visible(row.cells.join(' | '), [row.index, row.index + 1]), row.kind);
        row = undefined;
        break;
      case 'fence':
      case 'code_block':
        add(map[0] + (token.type === 'fence' ? 1 : 0), token.content, 'code');
        break;
      case 'html_block':
        add(map[0], visible(token.content, map, true), item ?? 'paragraph', 'wrapped');
        break;
      case 'inline':
        if (row) row.cells.push(token.content);
        else if (heading && quotes === 0 && !isRuledOff(heading, token.content)) {
          addHeading(heading, visible(token.content, map));
        } else add(map[0], visible(token.content, map), item ?? 'paragraph', 'wrapped');
        heading = undefined;
    }
  });
  close(1, source.length);
  return { source, offset, lines, sections };
}

/** A sentence or a list item with `---` right under it is a heading to Markdown, and never to its writer. */
function isRuledOff({ markup, level }: Token, content: string): boolean {
  return markup === '-' && (level > 0 || content.endsWith('.') || content.includes('\n'));
}

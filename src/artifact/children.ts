import { plainTitle } from './markdown.js';
import type { Outline, Section } from './outline.js';
import { linesOf, sourceOf } from './section.js';
import { withoutCheckbox } from './text.js';

/** A child as the Children section lists it. */
export interface ListedChild {
  title: string;
  /** What the Order section may call it instead of its title: A, C1, 2. */
  label: string | undefined;
  body: string;
  line: number;
}

const KIND = '(?:(?:[Cc]hild|[Tt]ask) #?)?';
const NAME = String.raw`[A-Z]|[A-Z]{0,2}-?\d{1,4}`;
const LABEL = new RegExp(String.raw`^[([]?${KIND}(${NAME})(?:[.:)\]]+ |\s?[–—]\s?| - )`);
const LABEL_ALONE = new RegExp(String.raw`^[([]?${KIND}(${NAME})[.:)\]]?$`);
// "S3 uploads" may be a label and a title, or just a title.
const POSSIBLE_LABEL = /^[A-Z]{1,2}-?\d{1,4}(?= )/;

/** The children are the section's subheadings or, if it has none, its list items or table rows. */
export function readChildren(outline: Outline, section: Section): ListedChild[] {
  const written = [fromHeadings, fromItems, fromRows].reduce<Written[]>(
    (found, read) => (found.length ? found : read(outline, section)),
    [],
  );
  const labels = written.map(({ name }) => LABEL.exec(name));
  // Labels come as a series. A lone "S3: uploads" among plain titles is a title.
  const series = new Set(labels.map((label) => label?.[1]?.replace(/^[A-Z]$/, 'A').replace(/\d+/, '1')));
  return written.map(({ name, body, line }, at) => {
    const label = labels[at];
    return {
      title: (label && series.size === 1 ? name.slice(label[0].length) : name).replace(/[.:]$/, '').trim(),
      label: label?.[1] ?? POSSIBLE_LABEL.exec(name)?.[0],
      body,
      line,
    };
  });
}

interface Written {
  /** The title, with its label if it has one. */
  name: string;
  body: string;
  line: number;
}

function fromHeadings(outline: Outline, { first, last }: Section): Written[] {
  const inside = outline.sections.filter(({ number }) => number >= first && number <= last);
  const depth = inside.reduce((least, section) => Math.min(least, section.depth), Infinity);
  return inside
    .filter((section) => section.depth === depth)
    .map((section) => ({ name: section.text, body: sourceOf(outline, section), line: section.number }));
}

function fromItems(outline: Outline, section: Section): Written[] {
  const items: { text: string; line: number; last: number }[] = [];
  let open: (typeof items)[number] | undefined;
  for (const { kind, nesting, number, text } of linesOf(outline, section)) {
    const starts = nesting === 1 && (kind === 'bullet' || kind === 'numbered');
    if (starts) items.push((open = { text, line: number, last: number }));
    else if (nesting === 0) open = undefined;
    // A fence's closing line is not among the lines, so the item runs over whatever is indented under it.
    if (open) open.last = /^\s+(```|~~~)/.test(outline.source[number] ?? '') ? number + 1 : number;
  }
  return items.map(({ text, line, last }) => {
    const [name, scope] = splitItem(withoutCheckbox(text));
    const more = outline.source.slice(line, last);
    const indent = new RegExp(`^[ \t]{0,${more.find((part) => part.trim())?.search(/\S/) ?? 0}}`);
    return { name, body: [scope, ...more.map((part) => part.replace(indent, ''))].join('\n').trim(), line };
  });
}

/** An item's title is what is in bold at its start, or else what comes before its first dash, colon or full stop. */
function splitItem(text: string): [name: string, scope: string] {
  const item = text.replace(/^\*\*([^*]{1,12})\*\*/, (bold, word: string) => (LABEL_ALONE.test(word) ? word : bold));
  const label = LABEL.exec(item)?.[0] ?? LABEL.exec(item.replace(/ (?=\*\*)/, '. '))?.[0].replace('. ', ' ') ?? '';
  const rest = item.slice(label.length);
  const end = /^(\*\*|__).+?\1/.exec(rest)?.[0].length ?? rest.search(/\s[–—-]\s|[:.]\s|—|$/);
  const name = plainTitle(`${label.replace(/(?<=\w) $/, '. ')}${plainTitle(rest.slice(0, end))}`);
  return [name, rest.slice(end).replace(/^\s*[:.–—-]?\s*/, '')];
}

function fromRows(outline: Outline, section: Section): Written[] {
  const lines = linesOf(outline, section);
  const columns = lines.find(({ kind }) => kind === 'header')?.text.split('|') ?? [];
  return lines
    .filter(({ kind }) => kind === 'row')
    .map(({ text, number }) => {
      const cells = text.split('|').map((cell) => cell.trim());
      const label = LABEL_ALONE.exec(plainTitle(cells[0] ?? ''))?.[1];
      const at = label ? 1 : 0;
      const scope = cells.flatMap((cell, column) =>
        column > at && cell ? [`${columns[column]?.trim() ?? 'Also'}: ${cell}`] : [],
      );
      const name = `${label ? `${label}. ` : ''}${plainTitle(cells[at] ?? '')}`;
      return { name, body: scope.join('\n\n'), line: number };
    });
}

import { type Box, type Diagram, factsOf, isCurrent, markedText, type Region, toneOf } from './diagram.js';
import { light } from './palette.js';

/**
 * A label is read as Mermaid, then as Markdown, then as HTML, so all but the plainest signs become entities. Mermaid
 * also finds `direction TB` and `style…:…#…;` inside quotes, and makes its own entities from ° and ¶.
 */
const SIGNS = /[^\p{L}\p{N} ,.?'()/_:\u00b7\u2000-\u{10ffff}-]|:(?! )|(?<![a-z\d])_|_(?![a-z\d])|(?<=direction)\s/giu;

const escape = (text: string) => text.replace(SIGNS, (sign) => `#${sign.codePointAt(0) ?? 0};`);

function label(name: string, ...lines: (string | undefined)[]): string {
  return `"${[`<b>${escape(name)}</b>`, ...lines.flatMap((line) => (line ? [escape(line)] : []))].join('<br>')}"`;
}

function boxLines(box: Box, id: string): string[] {
  const style = [
    ...(box.status ? [`stroke:${light[toneOf(box)]}`] : []),
    ...(isCurrent(box) ? ['stroke-width:4px'] : []),
    ...(box.dashed ? ['stroke-dasharray:5 4'] : []),
  ];
  return [
    `${id}(${label(box.name, box.title, factsOf(box), ...box.notes.map(markedText))})`,
    ...(style.length ? [`style ${id} ${style.join(',')}`] : []),
  ];
}

/** Nodes are numbered, since a step's id may be one of Mermaid's own words, such as `end`. */
function regionLines({ name, boxes, arrows }: Region, position: number): string[] {
  const idOf = (id: string) => `r${position}n${boxes.findIndex((box) => box.id === id)}`;
  const lines = [
    ...boxes.flatMap((box) => boxLines(box, idOf(box.id))),
    ...arrows.map(({ from, to, repair, label: words }) => {
      const text = words.length ? `|"${words.map(escape).join('<br>')}"|` : '';
      return `${idOf(from)} ${repair ? '-.->' : '-->'}${text} ${idOf(to)}`;
    }),
  ];
  if (!name) return lines;
  return [`subgraph r${position}[${label(name)}]`, ...['direction TB', ...lines].map((line) => `  ${line}`), 'end'];
}

export function toMermaid({ title, subtitle, regions }: Diagram): string {
  const [first] = regions;
  const top = first?.boxes.findIndex(({ id }) => !first.arrows.some(({ to, repair }) => to === id && !repair));
  const lines = [
    // Mermaid's own title drops whatever looks like HTML, so this one is a node that invisible links hold on top.
    `heading[${label(title, subtitle)}]`,
    'style heading fill:none,stroke:none',
    ...regions.flatMap(regionLines),
    ['heading', ...regions.map(({ name }, at) => (name ? `r${at}` : `r${at}n${top ?? 0}`))].join(' ~~~ '),
  ];
  return `flowchart TB\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

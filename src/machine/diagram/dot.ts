import { type Box, type Diagram, factsOf, isCurrent, markedText, type Region, toneOf } from './diagram.js';
import { escapeXml, wrap } from './label.js';
import { type Colour, light } from './palette.js';

const COLUMNS = 48;

/** Graphviz expands `\N` and its like even in an HTML label. */
const escape = (text: string) => escapeXml(text).replaceAll('\\', '\\\\');

function lines(text: string | undefined, colour: Colour, bold = false): string {
  return wrap(text ?? '', COLUMNS)
    .filter(Boolean)
    .map((line) => (bold ? `<b>${escape(line)}</b>` : escape(line)))
    .map((line) => `<font color="${light[colour]}">${line}</font><br align="left"/>`)
    .join('');
}

function boxAttributes(box: Box): string {
  const tone = toneOf(box);
  const label = [
    lines(box.name, 'ink', true),
    lines(box.title, 'ink'),
    lines(factsOf(box), tone),
    ...box.notes.map((note) => lines(markedText(note), note.kind)),
  ];
  return [
    `label=<${label.join('')}>`,
    ...(box.dashed ? ['style="rounded,filled,dashed"'] : []),
    ...(box.status ? [`color="${light[tone]}"`] : []),
    ...(isCurrent(box) ? ['penwidth=3'] : []),
  ].join(', ');
}

function regionLines({ name, boxes, arrows }: Region, position: number): string[] {
  const idOf = (id: string) => (name ? `"${position}.${id}"` : `"${id}"`);
  const statements = [
    ...boxes.map((box) => `${idOf(box.id)} [${boxAttributes(box)}];`),
    ...arrows.map(({ from, to, repair, label }) => {
      const attributes = [
        ...(label.length ? [`label=<${label.map((line) => lines(line, repair ? 'repair' : 'muted')).join('')}>`] : []),
        ...(repair ? ['style=dashed', `color="${light.repair}"`, 'dir=back'] : []),
      ];
      // Drawn backwards, a repair agrees with the order of the steps.
      const ends = repair ? [to, from] : [from, to];
      return `${ends.map(idOf).join(' -> ')}${attributes.length ? ` [${attributes.join(', ')}]` : ''};`;
    }),
  ];
  if (!name) return statements;
  const frame = [`label=<${lines(name, 'ink', true)}>;`, 'style=rounded;', `color="${light.border}";`];
  return [`subgraph cluster_${position} {`, ...[...frame, ...statements].map((line) => `  ${line}`), '}'];
}

export function toDot({ title, subtitle, regions }: Diagram): string {
  const font = 'fontname="Arial"';
  const statements = [
    `graph [${font}, labelloc=t, labeljust=l, label=<${lines(title, 'ink', true)}${lines(subtitle, 'muted')}>];`,
    `node [${font}, fontsize=11, shape=box, style="rounded,filled", margin="0.16,0.1", fillcolor="${light.page}", color="${light.line}"];`,
    `edge [${font}, fontsize=10, color="${light.line}"];`,
    ...regions.flatMap(regionLines),
  ];
  return `digraph owl {\n${statements.map((line) => `  ${line}\n`).join('')}}\n`;
}

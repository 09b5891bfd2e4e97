// One box in SVG, with its top left corner at the origin.
import { badgeOf, type Box, isCurrent, type Note, noteText, toneOf } from '../diagram.js';
import { type Font, linesOf, textAt, widthOf } from './type.js';

export interface Card {
  id: string;
  width: number;
  height: number;
  svg: string;
}

const PAD = 14;
const INDENT = 19;
const TITLE: Font = { size: 14, bold: true };
const BODY: Font = { size: 12 };
const BADGE: Font = { size: 11, bold: true };

const RING = 'M1 6a5 5 0 1 0 10 0a5 5 0 1 0-10 0';

/** The marks of the text form, in a square of 12. They are drawn, since a reader's fonts may lack them. */
const ICONS: Record<Note['kind'], { fill?: string; stroke?: string }> = {
  mechanical: { fill: 'M1.5 1.5h9v9h-9z' },
  judgment: { fill: 'M6 0l6 6-6 6-6-6z' },
  human: { fill: 'M6 .5l6 10.5h-12z' },
  condition: { stroke: 'M3.2 3.6a2.8 2.8 0 1 1 4.2 2.4q-1.4 .8-1.4 2M6 11v.1' },
  repair: { stroke: 'M1.8 4.2a4.7 4.7 0 1 1 0 3.9M1.2 1v3.4h3.4' },
  action: { stroke: 'M2 2l4 4-4 4M6.5 2l4 4-4 4' },
  event: { fill: 'M4.5 6a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0' },
  idle: { stroke: RING },
  active: { fill: RING, stroke: RING },
  waiting: { fill: 'M6 1a5 5 0 0 0 0 10z', stroke: RING },
  done: { stroke: 'M1.5 6.5l3 3 6-7' },
  skipped: { stroke: `${RING}M2.5 9.5l7-7` },
  stopped: { stroke: 'M2 2l8 8M10 2l-8 8' },
};

function icon(kind: Note['kind'], x: number, baseline: number): string {
  const paths = Object.entries(ICONS[kind]).map(([paint, path]) => `<path class="${paint}-${kind}" d="${path}"/>`);
  return `<g transform="translate(${x} ${baseline - 10})" stroke-width="1.5">${paths.join('')}</g>`;
}

function wordsOf(box: Box) {
  const { name, title, tags } = box;
  const badge = badgeOf(box);
  return {
    title: title || name,
    facts: (title ? [name, ...tags] : tags).join(' · '),
    badge,
    badgeWidth: badge ? Math.ceil(widthOf(badge, BADGE)) + 28 : 0,
  };
}

/** The width at which none of its lines would break. */
export function naturalWidth(box: Box): number {
  const { title, facts, badgeWidth } = wordsOf(box);
  const notes = box.notes.map((note) => INDENT + widthOf(noteText(note), BODY));
  return Math.ceil(Math.max(widthOf(title, TITLE) + badgeWidth, widthOf(facts, BODY), ...notes)) + 2 * PAD + 1;
}

export function cardOf(box: Box, width: number): Card {
  const { title, facts, badge, badgeWidth } = wordsOf(box);
  const tone = toneOf(box);
  const inner = width - 2 * PAD;
  const parts: string[] = [];
  let y = 5;
  for (const line of linesOf(title, inner - badgeWidth, TITLE))
    parts.push(textAt(PAD, (y += 18), line, TITLE, tone === 'skipped' ? 'muted' : 'ink'));
  if (badge)
    parts.push(icon(tone, width - PAD - 12, 22), textAt(width - PAD - 17, 22, badge, BADGE, tone, { anchor: 'end' }));
  for (const line of linesOf(facts, inner, BODY)) parts.push(textAt(PAD, (y += 17), line, BODY, 'muted'));

  if (box.notes.length) {
    parts.push(`<path class="stroke-border" stroke-opacity=".6" d="M${PAD} ${y + 10.5}h${inner}"/>`);
    y += 10;
  }
  for (const note of box.notes) {
    parts.push(icon(note.kind, PAD, (y += 3) + 16));
    let length = note.lead.length + 1;
    for (const line of linesOf(noteText(note), inner - INDENT, BODY)) {
      parts.push(textAt(PAD + INDENT, (y += 16), line, BODY, 'ink', { lead: { length, colour: note.kind } }));
      length = Math.max(0, length - line.length - 1);
    }
  }

  const height = y + 13;
  const shape = `width="${width}" height="${height}" rx="8"`;
  const edge = isCurrent(box) || tone === 'done' ? tone : box.dashed ? 'line' : 'border';
  const paint = isCurrent(box)
    ? `class="stroke-${edge} fill-${tone}" fill-opacity=".08" stroke-width="2"`
    : `class="stroke-${edge}"`;
  const frame = [
    `<rect ${shape} class="fill-card"/>`,
    `<rect ${shape} ${paint}${box.dashed ? ' stroke-dasharray="5 4"' : ''}/>`,
  ];
  return { id: box.id, width, height, svg: [...frame, ...parts].join('\n') };
}

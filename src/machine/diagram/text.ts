import { type Box, type Diagram, marks, noteText, type Region, statusText, toneOf } from './diagram.js';
import { cells, plain, wrap } from './label.js';
import { railsOf } from './rails.js';

const WIDTH = 80;
/** Wider rails than this cannot be followed by eye, and are left to the word "after". */
const WIDEST_RAILS = 19;

function hanging(lead: string, text: string, width: number): string[] {
  return wrap(text, width - lead.length).map((line, at) => (at ? ' '.repeat(lead.length) : lead) + line);
}

/** The name and title on the left and the facts on the right, or below where they do not fit. */
function heading({ name, title, tags, status }: Box, width: number): string[] {
  const left = title ? `${name}  ${title}` : name;
  const right = [tags.join(', '), status && `[${statusText(status)}]`].filter(Boolean).join('  ');
  const room = width - cells(left) - right.length;
  return room >= 2 ? [left + ' '.repeat(room) + right] : [...wrap(left, width), ...hanging('  ', right, width)];
}

function stepLines({ boxes, arrows }: Region): string[] {
  const stops = railsOf(
    boxes,
    arrows.filter(({ repair }) => !repair),
  );
  const widest = Math.max(...stops.map(({ head, body }) => Math.max(head.length, body.length)));
  const hasRails = widest <= WIDEST_RAILS;
  const margin = (hasRails ? widest : 1) + 1;
  const names = new Map(boxes.map(({ id, name }) => [id, name]));
  return stops.flatMap(({ box, after, head, body, gap }, position) => {
    const followsOn = hasRails && after.join() === stops[position - 1]?.box.id;
    const sources = followsOn ? '' : plain(after.map((id) => names.get(id)).join(', '));
    const lines = [
      ...heading(box, WIDTH - margin),
      ...hanging('  ', sources && `after ${sources}`, WIDTH - margin),
      ...box.notes.flatMap((note) => hanging(`  ${marks[note.kind]} `, noteText(note), WIDTH - margin)),
    ];
    const [first, rest, last] = hasRails ? [head, body, gap] : [marks[toneOf(box)], '', ''];
    return [...lines.map((line, at) => (at ? rest : first).padEnd(margin) + line), last];
  });
}

function stateLines({ name = '', boxes, arrows }: Region): string[] {
  const column = Math.max(...boxes.map((box) => box.name.length)) + 2;
  const states = boxes.flatMap(({ id, name: state, tags, notes, status }) => {
    const exits = arrows.filter(({ from }) => from === id).map(({ to, label }) => ({ lead: `→ ${to}`, label }));
    if (notes.length) exits.push({ lead: '↺ stays', label: notes.map(noteText) });
    const facts = status ? [...tags, 'now'] : tags;
    return [
      `  ${status ? marks.active : marks.idle} ${state}${facts.length ? ` (${facts.join(', ')})` : ''}`,
      ...exits.flatMap(({ lead, label }) => hanging(`      ${lead.padEnd(column)}  `, label.join(', '), WIDTH)),
    ];
  });
  return [...wrap(name, WIDTH), ...states, ''];
}

export function toText({ title, subtitle, regions }: Diagram): string {
  const body = regions.flatMap((region) => (region.name ? stateLines(region) : stepLines(region)));
  const lines = [...wrap(title, WIDTH), ...wrap(subtitle, WIDTH), '', ...body];
  return `${lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd()}\n`;
}

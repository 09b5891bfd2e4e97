// The steps, in rows from top to bottom.
import type { Arrow, Region } from '../diagram.js';
import { arrange, type Spot } from './arrangement.js';
import { type Card, cardOf, naturalWidth } from './card.js';
import { type InRow, routeLoops } from './loops.js';
import { arrow, at, loop, moved, type Picture, type Point, rounded } from './shapes.js';
import { round } from './type.js';

/** The cards, with their tops in line, and where each arrow passes through the rows between its ends. */
function inRows(cards: Card[], arrows: Arrow[], ranksep: number) {
  const { nodes, edges, width, height } = arrange(cards, arrows, { ranksep, nodesep: 56, edgesep: 24 });
  /** By the height of their middles, which is all that dagre tells of them. */
  const rows = new Map<number, InRow['row']>();
  for (const { y, height: tall } of nodes.values()) {
    const { top = y, bottom = y } = rows.get(y) ?? {};
    rows.set(y, { top: Math.min(top, y - tall / 2), bottom: Math.max(bottom, y + tall / 2) });
  }
  const placed = cards.map((card): InRow => {
    const { x, y } = nodes.get(card.id) as Spot;
    const row = rows.get(y) as InRow['row'];
    return { ...card, x: x - card.width / 2, y: row.top, row };
  });
  const passesOf = (points: Point[] = []) =>
    points.slice(1, -1).flatMap(({ x, y }) => {
      const row = rows.get(y);
      return row ? [{ x, ...row }] : [];
    });
  const passes = new Map(arrows.map((edge, position) => [edge, passesOf(edges[position]?.points)]));
  return { placed, passes, width, height };
}

/** Straight down through each row, and sideways only in the gaps, where no card is. */
function pathOf(from: InRow, to: InRow, passes: (InRow['row'] & { x: number })[] = []): string {
  let last: Point = { x: from.x + from.width / 2, y: from.row.bottom };
  let path = `M${at({ x: last.x, y: from.y + from.height })}V${round(last.y)}`;
  for (const { x, top, bottom } of [...passes, { x: to.x + to.width / 2, top: to.y - 10, bottom: to.y - 2 }]) {
    const y = (last.y + top) / 2;
    if (x !== last.x) path += `C${at({ x: last.x, y })} ${at({ x, y })} ${at({ x, y: top })}`;
    path += `V${round(bottom)}`;
    last = { x, y: bottom };
  }
  return path;
}

export function stepsPicture({ boxes, arrows }: Region): Picture {
  const forward = arrows.filter(({ repair }) => !repair);
  const isLine =
    forward.length === boxes.length - 1 &&
    (['from', 'to'] as const).every((end) => new Set(forward.map((edge) => edge[end])).size === forward.length);
  const cardWidth = Math.min(Math.max(220, ...boxes.map(naturalWidth)), isLine ? 480 : 316);
  const cards = boxes.map((box) => cardOf(box, cardWidth));
  const { placed, passes, width, height } = inRows(cards, forward, isLine ? 26 : 52);

  const byId = new Map(placed.map((card) => [card.id, card]));
  const endsOf = ({ from, to }: Arrow) => ({ from: byId.get(from) as InRow, to: byId.get(to) as InRow });
  const loops = routeLoops(arrows.filter(({ repair }) => repair).map(endsOf), placed);
  const reach = [0, width, ...loops.flat().map(({ x }) => x), ...[...passes.values()].flat().map(({ x }) => x)];
  const [left, right] = [reach.reduce((a, b) => Math.min(a, b)), reach.reduce((a, b) => Math.max(a, b))];
  const parts = [
    ...forward.map((edge) => arrow(pathOf(endsOf(edge).from, endsOf(edge).to, passes.get(edge)))),
    ...loops.map((points) => loop(rounded(points, 8))),
    ...placed.map((card) => moved(card, card.svg)),
  ];
  return { width: right - left, height, svg: moved({ x: -left, y: 0 }, parts.join('\n')) };
}

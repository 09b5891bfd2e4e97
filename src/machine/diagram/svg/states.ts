// The statechart, as one panel a region.
import type { Region } from '../diagram.js';
import { arrange, type Arrangement, type Spot } from './arrangement.js';
import { cardOf, naturalWidth } from './card.js';
import { arrow, moved, type Picture, type Point, rounded } from './shapes.js';
import { type Font, linesOf, round, textAt, widthOf } from './type.js';

const LABEL: Font = { size: 11 };
const NAME: Font = { size: 15, bold: true };
const LEADING = 13;
const PAD = 20;

const cornerOf = ({ x, y, width, height }: Spot): Point => ({ x: x - width / 2, y: y - height / 2 });

function labelAt(spot: Spot, lines: string[]): string {
  const { width, height } = spot;
  const ground = `<rect width="${round(width)}" height="${height}" rx="4" class="fill-page"/>`;
  const text = lines.map((line, row) =>
    textAt(width / 2, 12 + row * LEADING, line, LABEL, 'muted', { anchor: 'middle' }),
  );
  return moved(cornerOf(spot), [ground, ...text].join('\n'));
}

/** Keeps each arrow level across a column of states or labels, so that it cuts through none of them. */
function levelled({ nodes, edges }: Arrangement): Point[][] {
  const columns = new Map<number, number>();
  for (const { x, width } of [...nodes.values(), ...edges]) columns.set(x, Math.max(columns.get(x) ?? 0, width));
  return edges.map(({ points }) =>
    points.flatMap(({ x, y }, position) => {
      const isEnd = position === 0 || position === points.length - 1;
      const half = isEnd ? 0 : (columns.get(x) ?? 0) / 2;
      return (half ? [x - half, x + half] : [x]).map((side) => ({ x: side, y }));
    }),
  );
}

function chartPicture({ boxes, arrows }: Region, known: Map<string, Arrangement>): Picture {
  const cards = boxes.map((box) => cardOf(box, naturalWidth(box)));
  const place = (id: string) => boxes.findIndex((box) => box.id === id);
  // Every transition is laid out from the earlier state to the later, so that the states keep their order.
  const edges = arrows.map(({ from, to, label }) => {
    const isBack = place(from) > place(to);
    const width = Math.max(...label.map((line) => widthOf(line, LABEL))) + 8;
    return {
      ...(isBack ? { from: to, to: from } : { from, to }),
      isBack,
      size: { width, height: label.length * LEADING + 4 },
    };
  });
  // Most steps have the same states as another, and laying them out is most of the work.
  const shape = JSON.stringify([cards.map(({ id, width, height }) => [id, width, height]), edges]);
  const laid = known.getOrInsertComputed(shape, () =>
    arrange(cards, edges, { rankdir: 'LR', ranksep: 100, nodesep: 24, edgesep: 14 }),
  );
  const parts = [
    ...levelled(laid).map((points, edge) => arrow(rounded(edges[edge]?.isBack ? points.reverse() : points, 14))),
    ...laid.edges.map((spot, edge) => labelAt(spot, arrows[edge]?.label ?? [])),
    ...cards.map(({ id, svg }) => moved(cornerOf(laid.nodes.get(id) as Spot), svg)),
  ];
  return { width: laid.width, height: laid.height, svg: parts.join('\n') };
}

export function statesPicture(regions: Region[]): Picture {
  const known = new Map<string, Arrangement>();
  const charts = regions.map((region) => ({ name: region.name ?? '', ...chartPicture(region, known) }));
  const inner = Math.ceil(Math.max(...charts.map(({ width }) => width)));
  let y = 0;
  const panels = charts.map(({ name, height, svg }) => {
    const names = linesOf(name, inner, NAME).map((line, row) => textAt(PAD, 30 + row * 20, line, NAME, 'ink'));
    const top = 28 + names.length * 20;
    const whole = Math.ceil(top + height + PAD);
    const frame = `<rect width="${inner + 2 * PAD}" height="${whole}" rx="10" class="stroke-border"/>`;
    const panel = moved({ x: 0, y }, [frame, ...names, moved({ x: PAD, y: top }, svg)].join('\n'));
    y += whole + PAD;
    return panel;
  });
  return { width: inner + 2 * PAD, height: y - PAD, svg: panels.join('\n') };
}

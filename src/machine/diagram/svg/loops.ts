// Repair arrows are routed after the layout, around the cards, so that they do not bend the line of the steps.
import type { Placed, Point } from './shapes.js';

/** A card, with the top and bottom of the row that it stands in. */
export type InRow = Placed & { row: { top: number; bottom: number } };

const CLEARANCE = 19;
const NEAREST = 13;
const SPACING = 9;

const between = (value: number, a: number, b: number) => value >= Math.min(a, b) && value <= Math.max(a, b);

const overlap = (a: number, b: number, c: number, d: number) =>
  between(a, c, d) || between(c, a, b) || between(d, a, b);

/** From a card's side to the upright at `x`: straight, or through the gap at `gap` if a neighbour is in the way. */
function spur(card: InRow, y: number, x: number, gap: number, cards: InRow[]): Point[] {
  const side = x > card.x ? 1 : -1;
  const start = { x: card.x + (side > 0 ? card.width + 2 : -2), y };
  if (!cards.some((other) => other.row === card.row && between(other.x, start.x, x))) return [start, { x, y }];
  const aisle = start.x + side * CLEARANCE;
  return [start, { x: aisle, y }, { x: aisle, y: gap }, { x, y: gap }];
}

/** The corners of each loop, from the step that it leads to. */
export function routeLoops(loops: { from: InRow; to: InRow }[], cards: InRow[]): Point[][] {
  const uprights: { x: number; top: number; bottom: number; to: InRow }[] = [];
  // The short loops go first, and the long ones round them.
  return loops
    .toSorted((a, b) => a.from.y - a.to.y - (b.from.y - b.to.y))
    .map(({ from, to }) => {
      const [top, bottom] = [to.y + 20, from.y + from.height - 17];
      const passed = cards.filter(({ row }) => overlap(row.top, row.bottom, top, bottom));
      // Loops to the same step may share an upright.
      const taken = uprights
        .filter((other) => other.to !== to && overlap(other.top, other.bottom, top, bottom))
        .map(({ x }) => x);
      const aisles = new Set([
        ...passed.flatMap(({ x, width }) => [x + width + CLEARANCE, x - CLEARANCE]),
        ...taken.flatMap((x) => [x + SPACING, x - SPACING]),
      ]);
      const isFree = (x: number) =>
        taken.every((other) => Math.abs(other - x) > SPACING - 1) &&
        passed.every((card) => !between(x, card.x - NEAREST, card.x + card.width + NEAREST));
      const routes = [...aisles].filter(isFree).map((x) => {
        const out = spur(from, bottom, x, from.row.top - 14, passed);
        const back = spur(to, top, x, to.row.bottom + 10, passed);
        const length = [from, to].reduce((sum, card) => sum + Math.abs(card.x + card.width / 2 - x), 0);
        // Corners cost more than length, and of two sides that are as good, the right wins.
        const cost = length + 150 * (out.length + back.length) + (x < from.x ? 60 : 0);
        return { x, cost, points: [...back, ...out.reverse()] };
      });
      // The aisle beyond the outermost card and loop is always free.
      const best = routes.reduce((a, b) => (b.cost < a.cost ? b : a));
      uprights.push({ x: best.x, top, bottom, to });
      return best.points;
    });
}

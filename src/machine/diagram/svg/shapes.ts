import type { Card } from './card.js';
import { round } from './type.js';

export interface Point {
  x: number;
  y: number;
}

/** A card with the position of its top left corner. */
export type Placed = Card & Point;

/** Something drawn, with its top left corner at the origin. */
export interface Picture {
  width: number;
  height: number;
  svg: string;
}

export const at = ({ x, y }: Point): string => `${round(x)} ${round(y)}`;

export const moved = (to: Point, svg: string): string => `<g transform="translate(${at(to)})">\n${svg}\n</g>`;

function towards(from: Point, to: Point, distance: number): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const share = Math.min(distance / length, 0.5);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** A path through the points, with its corners rounded. */
export function rounded(points: Point[], radius: number): string {
  const parts = points.map((point, position) => {
    const [before, after] = [points[position - 1], points[position + 1]];
    if (!before || !after) return `${before ? 'L' : 'M'}${at(point)}`;
    return `L${at(towards(point, before, radius))}Q${at(point)} ${at(towards(point, after, radius))}`;
  });
  return parts.join('');
}

export const arrow = (path: string): string =>
  `<path class="stroke-line" stroke-width="1.5" marker-end="url(#owl-line)" d="${path}"/>`;

/** It starts at its head, so that the dashes of loops to one step fall on each other. */
export const loop = (path: string): string =>
  `<path class="stroke-repair" stroke-width="1.5" stroke-dasharray="5 4" marker-start="url(#owl-repair)" d="${path}"/>`;

const head = (colour: string, tip: number, path: string) =>
  `<marker id="owl-${colour}" markerUnits="userSpaceOnUse" markerWidth="9" markerHeight="8" refX="${tip}" refY="4" orient="auto"><path class="fill-${colour}" d="${path}"/></marker>`;

export const arrowheads = head('line', 7, 'M0 0l9 4-9 4z') + head('repair', 2, 'M9 0l-9 4 9 4z');

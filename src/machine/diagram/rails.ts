// The lines down the left of the text form, which fork and join as those of `git log --graph` do.
import { type Arrow, type Box, marks, toneOf } from './diagram.js';

export interface Stop {
  box: Box;
  /** The boxes that lead to it. */
  after: string[];
  /** The rails beside its first line, beside its other lines, and in the gap below it. */
  head: string;
  body: string;
  gap: string;
}

/** The boxes that a rail has still to reach. An empty rail is free. */
type Rail = string[];

/** By which of up, down, left and right a cell connects, as the bits 8, 4, 2 and 1. */
const JOINTS = ' ─── ╭╮┬ ╰╯┴│├┤┼';

const isLive = (rail: Rail | undefined) => Boolean(rail?.length);

/** One row between two sets of rails, with a bar across the `joined` ones that passes behind the rest. */
function row(above: Rail[], below: Rail[], joined: number[]): string[] {
  const [first, last] = [Math.min(...joined), Math.max(...joined)];
  return below.flatMap((rail, at) => {
    const upright = (isLive(above[at]) ? 8 : 0) + (isLive(rail) ? 4 : 0);
    const across = (at > first && at <= last ? 2 : 0) + (at >= first && at < last ? 1 : 0);
    return [JOINTS.charAt(upright && !joined.includes(at) ? upright : upright + across), across % 2 ? '─' : ' '];
  });
}

/** Each box after all that lead to it, and otherwise as declared. */
function inOrder(boxes: Box[], before: (id: string) => string[]): Box[] {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const placed = new Set<Box>();
  const place = (box: Box | undefined) => {
    if (!box || placed.has(box)) return;
    for (const id of before(box.id)) place(byId.get(id));
    placed.add(box);
  };
  boxes.forEach(place);
  return [...placed];
}

export function railsOf(boxes: Box[], arrows: Arrow[]): Stop[] {
  const before = (id: string) => arrows.filter(({ to }) => to === id).map(({ from }) => from);
  let rails: Rail[] = [];
  return inOrder(boxes, before).map((box) => {
    const arriving = rails.flatMap((rail, at) => (rail.includes(box.id) ? [at] : []));
    const onward = arrows.filter(({ from }) => from === box.id).map(({ to }) => to);
    const below = [...rails.map((rail) => rail.filter((id) => id !== box.id)), []];
    const own = arriving.find((at) => !isLive(below[at])) ?? below.findIndex((rail) => !isLive(rail));
    below[own] = onward;
    const head = row(rails, below, [...arriving, own]).with(own * 2, marks[toneOf(box)]);

    // Rails that lead to the same boxes become one, so that any number of parallel steps needs only three.
    const twins = below.flatMap((rail, at) => (onward.length && rail.join() === onward.join() ? [at] : []));
    rails = below.map((rail, at) => (twins.includes(at, 1) ? [] : rail));
    const text = (cells: string[]) => cells.join('').trimEnd();
    const stop = { head: text(head), body: text(row(below, below, [])), gap: text(row(below, rails, twins)) };
    rails = rails.slice(0, rails.findLastIndex(isLive) + 1);
    return { box, after: before(box.id), ...stop };
  });
}

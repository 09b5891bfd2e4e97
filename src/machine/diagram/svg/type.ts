// Text in SVG. No font is at hand to measure, so widths are those of Arial, rounded up.
import stringWidth from 'string-width';
import { escapeXml, measuring, wrap } from '../label.js';
import type { Colour } from '../palette.js';

export const FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif";

export interface Font {
  size: number;
  bold?: boolean;
}

const EMS: [RegExp, number][] = [
  [/^[ijl'|]$/, 0.24],
  [/^[ ftI.,:;!/\\[\]·]$/, 0.29],
  [/^[r()`{}"*-]$/, 0.37],
  [/^[cksvxyzJ]$/, 0.51],
  [/^[mwM%]$/, 0.88],
  [/^[W@…—\ufffd]$/, 1.02],
  [/^[A-Z&]$/, 0.74],
  [/^[ -~]$/, 0.57],
  [/\p{Extended_Pictographic}|\p{Regional_Indicator}/u, 1.35],
  [/^[\p{Lu}\p{S}жмфшщыюæœ]/u, 0.92],
  [/^[\p{Ll}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thai}]/u, 0.64],
];

/** A syllable of an Indic script is one cell in a terminal, and much wider in print. */
const ems = measuring(
  (grapheme) =>
    EMS.find(([pattern]) => pattern.test(grapheme))?.[1] ??
    (stringWidth(grapheme) > 1 ? 1.02 : 0.4 + 0.45 * Array.from(grapheme).length),
);

export const widthOf = (text: string, { size, bold }: Font): number => ems(text) * size * (bold ? 1.09 : 1);

export const linesOf = (text: string, width: number, font: Font): string[] =>
  wrap(text, width, (part) => widthOf(part, font));

export const round = (number: number): number => Math.round(number * 10) / 10;

/** One line, whose first `lead.length` characters stand out. */
export function textAt(
  x: number,
  y: number,
  text: string,
  { size, bold }: Font,
  colour: Colour,
  { anchor, lead }: { anchor?: 'middle' | 'end'; lead?: { length: number; colour: Colour } } = {},
): string {
  const attributes = [
    `x="${round(x)}" y="${round(y)}" font-size="${size}" class="fill-${colour}"`,
    ...(bold ? ['font-weight="bold"'] : []),
    ...(anchor ? [`text-anchor="${anchor}"`] : []),
  ];
  const start = lead?.length
    ? `<tspan class="fill-${lead.colour}">${escapeXml(text.slice(0, lead.length))}</tspan>`
    : '';
  return `<text ${attributes.join(' ')}>${start}${escapeXml(text.slice(lead?.length))}</text>`;
}

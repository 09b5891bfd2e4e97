import type { Diagram } from '../diagram.js';
import { escapeXml } from '../label.js';
import { dark, light } from '../palette.js';
import { arrowheads, moved } from './shapes.js';
import { statesPicture } from './states.js';
import { stepsPicture } from './steps.js';
import { type Font, FONTS, linesOf, textAt } from './type.js';

const MARGIN = 28;
const TITLE: Font = { size: 18, bold: true };
const SUBTITLE: Font = { size: 12 };

function rulesFor(palette: typeof light): string {
  return Object.entries(palette)
    .map(([name, colour]) => `.owl .fill-${name}{fill:${colour}}.owl .stroke-${name}{stroke:${colour}}`)
    .join('');
}

/** It brings its own background, so it can be read even where the page's theme is not the system's. */
export function toSvg({ title, subtitle, regions }: Diagram): string {
  const [first] = regions;
  const picture = first && !first.name ? stepsPicture(first) : statesPicture(regions);
  let y = MARGIN - 8;
  const heading = [
    ...linesOf(title, picture.width, TITLE).map((line) => textAt(MARGIN, (y += 23), line, TITLE, 'ink')),
    ...linesOf(subtitle, picture.width, SUBTITLE).map((line) => textAt(MARGIN, (y += 18), line, SUBTITLE, 'muted')),
  ];
  const top = y + 20;
  const [width, height] = [Math.ceil(picture.width) + 2 * MARGIN, Math.ceil(top + picture.height) + MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" class="owl" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" fill="none" stroke-linecap="round" stroke-linejoin="round" xml:space="preserve">`,
    `<title>${escapeXml(`${title} (${subtitle})`)}</title>`,
    `<style>\n${rulesFor(light)}\n@media (prefers-color-scheme:dark){${rulesFor(dark)}}\n</style>`,
    `<defs>${arrowheads}</defs>`,
    `<rect x=".5" y=".5" width="${width - 1}" height="${height - 1}" rx="12" class="fill-page stroke-border"/>`,
    ...heading,
    moved({ x: MARGIN, y: top }, picture.svg),
    '</svg>\n',
  ].join('\n');
}

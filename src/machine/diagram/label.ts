// Users' text, made fit for a label and broken into lines.
import stringWidth from 'string-width';

const LONGEST = 300;

export type Measure = (text: string) => number;

/** One line of bounded length, with nothing in it that steers a terminal, turns text round or is illegal in XML. */
export function plain(text: string): string {
  const line = text
    .split(/[\t-\r\u2028\u2029]/)
    .map((part) => part.trim())
    .filter(Boolean)
    .join(' ');
  const characters = Array.from(line.replace(/[\p{Cc}\p{Cs}\p{NChar}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd'));
  return characters.length > LONGEST ? `${characters.slice(0, LONGEST - 1).join('')}…` : characters.join('');
}

const segmenter = new Intl.Segmenter('en');

function graphemes(text: string): string[] {
  // Segmenting is slow, and most labels have no need of it.
  return /^[ -~]*$/.test(text) ? text.split('') : Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** Measures text by adding up what a reader takes for its characters. */
export function measuring(widthOf: Measure): Measure {
  const known = new Map<string, number>();
  return (text) => graphemes(text).reduce((sum, grapheme) => sum + known.getOrInsertComputed(grapheme, widthOf), 0);
}

/** The width in a terminal. */
export const cells = measuring(stringWidth);

/** Breaks at spaces, and inside a word only if it is longer than a line, as a sentence in Chinese or Japanese is. */
export function wrap(text: string, width: number, measure = cells): string[] {
  const pieces = text.split(/(?<= )/).flatMap((word) => (measure(word.trimEnd()) > width ? graphemes(word) : [word]));
  const lines: string[] = [];
  let line = '';
  let used = 0;
  for (const piece of pieces) {
    if (line && piece !== ' ' && used + measure(piece.trimEnd()) > width) {
      lines.push(line.trimEnd());
      [line, used] = ['', 0];
    }
    line += piece;
    used += measure(piece);
  }
  return line ? [...lines, line.trimEnd()] : lines;
}

export const escapeXml = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

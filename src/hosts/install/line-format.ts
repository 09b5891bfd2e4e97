import { type Format, lineEndOf, type Openings } from './format.js';

const END = 'end';

export function appendLines(text: string, lines: string, opened: Openings): string {
  const isOpen = text !== '' && !text.endsWith('\n');
  if (isOpen) opened[END] = 'ended';
  return text + `${isOpen ? '\n' : ''}${lines}\n`.replaceAll('\n', lineEndOf(text));
}

/** Takes out whole lines. A file that had no line end at its close is left without one. */
export function cutLines(text: string, from: number, count: number, opened: Openings): string {
  const lines = text.split(/(?<=\n)/);
  const left = lines.toSpliced(from, count).join('');
  return opened[END] && from + count >= lines.length ? left.replace(/\r?\n$/, '') : left;
}

export const linesOf = (text: string) => text.replace(/^\uFEFF/, '').split(/\r?\n/);

/** Git's ignore and attribute files. */
export const lineFormat: Format = {
  check: () => undefined,
  find: (text, { value }) => (linesOf(text).includes(value as string) ? 'present' : 'absent'),
  add: (text, { value }, opened) => appendLines(text, value as string, opened),
  remove: (text, { value }, opened) => cutLines(text, linesOf(text).lastIndexOf(value as string), 1, opened),
};

type Part = string | false | null | undefined | 0;

export const lines = (...parts: (Part | Part[])[]): string => parts.flat().filter(Boolean).join('\n');

export const paragraphs = (...parts: (Part | Part[])[]): string => parts.flat().filter(Boolean).join('\n\n');

export const indent = (text: string): string => text.trimEnd().replace(/^(?=.)/gm, '  ');

export const section = (title: string, body: Part): Part => body && `${title}\n${indent(body)}`;

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** Aligned columns. Free text belongs in the last, which is not padded. */
export function columns(rows: (string | number | null | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? '')));
  const widths =
    cells[0]?.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0)) ?? [];
  return cells
    .map((row) =>
      row
        .flatMap((cell, column) => (widths[column] ? [cell.padEnd(widths[column])] : []))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export const more = (shown: number, total: number): Part =>
  total > shown && `${shown} of ${total} shown. --all shows them all.`;

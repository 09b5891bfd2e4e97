import { compilePattern, withinPatternLimit } from '../workflow/pattern.js';
import type { Line } from './outline.js';
import { asItLooks, withoutLeadingMarks, withoutNumbering } from './text.js';

/** A list item, table row, heading or line that leads with an id. */
export interface Entry {
  id: string;
  line: number;
  /** All that it says after the id. */
  text: string;
}

// R1, AC-2 or REQ-3.1, but not the names of standards, which often start a sentence.
const USUAL_IDS = String.raw`(?!(?:UTF|SHA|MD|AES|TLS|HTTP|ISO|RFC)-?\d)[A-Z]{1,10}(?:-[A-Z]{1,10}){0,2}-?\d+(?:\.\d+){0,5}`;

export function readEntries(lines: Line[], ids: string | undefined): Entry[] {
  const leads = readLeads(lines, ids);
  const entries: Entry[] = [];
  let open: { entry: Entry; head: Line } | undefined;
  lines.forEach((line, at) => {
    const lead = leads[at];
    if (lead && !isInPassing(line, lead, lines[at - 1], leads[at - 1])) {
      open = { entry: lead, head: line };
      entries.push(lead);
    } else if (open && continues(open.head, line)) open.entry.text += `\n${line.text}`;
    else open = undefined;
  });
  return entries;
}

function readLeads(lines: Line[], ids: string | undefined): (Entry | undefined)[] {
  // The pattern is for one id, so anchors around it mean the id's ends and not the line's.
  const { source, flags } = compilePattern(asItLooks(ids ?? USUAL_IDS).replace(/(?<!\\)(?:\$|\\z)$/, ''));
  const leading = new RegExp(String.raw`^(?:${source})(?![A-Za-z\d]|[.-]\d)`, flags);
  const starts = lines.map(({ kind, text }) => (kind === 'code' ? '' : withoutLeadingMarks(text)));
  // A heading may be numbered or start with "Requirement", and a table's first column may count its rows.
  const seconds = lines.map(({ kind }, at) =>
    kind === 'heading' || kind === 'row'
      ? withoutLeadingMarks(withoutNumbering(starts[at] ?? '').replace(/^(?:requirement\b:?|\|)/i, ''))
      : '',
  );
  const match = () => starts.map((start, at) => leading.exec(start) ?? leading.exec(seconds[at] ?? ''));
  const matches = ids === undefined ? match() : withinPatternLimit(`The pattern ${JSON.stringify(ids)}`, match);
  return matches.map((found, at) =>
    found?.[0] ? { id: found[0], line: lines[at]?.number ?? 1, text: found.input.slice(found[0].length) } : undefined,
  );
}

/** Wrapping can bring an id to the start of a line in the middle of a sentence. */
function isInPassing(line: Line, { text }: Entry, before: Line | undefined, entryBefore: Entry | undefined): boolean {
  if (line.kind !== 'wrapped' || /^[*_`\])]{0,4}\s?[:|=–—-]/.test(text)) return false;
  return line.nesting > 0 || !(entryBefore ?? before?.text.endsWith(':'));
}

function continues(head: Line, { kind, nesting }: Line): boolean {
  if (kind === 'heading' || head.kind === 'row' || head.kind === 'header') return false;
  if (head.kind === 'heading' || kind === 'wrapped' || nesting > head.nesting) return true;
  return nesting > 0 && nesting === head.nesting && kind !== 'bullet' && kind !== 'numbered';
}

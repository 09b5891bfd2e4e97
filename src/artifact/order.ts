import type { ListedChild } from './children.js';
import { readSentences, type Sentence } from './order-sentence.js';
import { readTerms } from './order-terms.js';
import type { Line } from './outline.js';
import { quote, withoutLeadingMarks } from './text.js';
import { violation, type Violation } from './violation.js';

/** A list item with all that is under it, a paragraph, or a line of code. */
interface Passage {
  line: number;
  texts: string[];
  /** A stage waits for the stage before it. */
  isStage: boolean;
  hasStagesInside: boolean;
}

const STAGE = /^(?:phase|wave|stage|step|round) \d+\b/i;
const FORM = 'Write a numbered list. Each item gives the titles of children that may run side by side.';

/** For each child, the indexes of those that it waits for. `line` is that of the section's heading. */
export function readOrder(
  lines: Line[],
  line: number,
  children: ListedChild[],
): { after: number[][]; violations: Violation[] } {
  const passages = readPassages(lines);
  const terms = readTerms(
    passages.map(({ texts }) => texts),
    children,
  );
  const named = new Set(terms.flat().flatMap((term) => (term.kind === 'child' ? [term.index] : [])));
  const unnamed = [...children.keys()].filter((child) => !named.has(child));
  const staged = named.size > 0 && passages.some(({ isStage }) => isStage);

  const waits = children.map(() => new Set<number>());
  const placed = new Set<number>();
  const violations: Violation[] = [];
  const title = (child: number) => quote(children[child]?.title ?? '');
  const refuse = (at: number, description: string, fix = FORM) =>
    violations.push(violation('ambiguous_order', at, { section: 'Order', description, fix }));
  const chain = (groups: number[][]) =>
    groups.forEach((group, at) => {
      for (const child of group) {
        placed.add(child);
        for (const on of groups[at - 1] ?? []) waits[child]?.add(on);
      }
    });
  const apply = ({ groups, waits: stated, serial }: Sentence) => {
    chain(serial ? [...new Set(groups.flat())].map((child) => [child]) : groups);
    for (const [child, on] of stated) chain([[on], [child]]);
  };

  const stages: number[][] = [];
  const inStage = new Set<number>();
  const overall = new Set<'free' | 'serial'>();
  passages.forEach((passage, at) => {
    const said = quote(passage.texts.join(' '));
    const members = new Set<number>();
    for (const sentence of readSentences(terms[at] ?? [], unnamed)) {
      const subjects = sentence.groups.flat();
      // Beside a numbered list, "C may run beside B" leaves open whether C waits for what B waits for.
      const free = sentence.free && (!staged || (subjects.length === 1 && !passage.isStage));
      const relates = sentence.groups.length > 1 || sentence.waits.length > 0 || free || sentence.serial;
      if (sentence.doubt && (subjects.length || !staged || passage.isStage)) {
        refuse(passage.line, `${said} ${sentence.doubt}.`);
      } else if (sentence.vague && subjects.length && !staged) {
        refuse(passage.line, `${said} does not say which children wait for which.`);
      } else if (staged && !passage.isStage && sentence.free && !subjects.length && isCaption(passage)) {
        refuse(passage.line, `${said} says that no child waits, and the numbered list says otherwise.`);
      } else if (passage.isStage && subjects.length && (sentence.direct || members.size === 0)) {
        for (const child of subjects) members.add(child);
        apply(sentence);
      } else if (relates && subjects.length) apply(sentence);
      else if (relates) overall.add(sentence.serial ? 'serial' : 'free');
    }
    if (!passage.isStage || !staged) return;
    if (passage.hasStagesInside) refuse(passage.line, `${said} has a numbered list inside it.`);
    if (members.size === 0) refuse(passage.line, `${said} names no child.`, 'Use the titles under "Children".');
    for (const child of members) {
      if (inStage.has(child)) refuse(passage.line, `${title(child)} is in two items.`, 'Name each child once.');
      inStage.add(child);
    }
    stages.push([...members]);
  });
  chain(stages);

  // "Any order" or "as listed" speaks for the children that nothing else places, unless a numbered list should.
  if (!staged && overall.size === 1 && overall.has('free')) chain([unnamed]);
  if (!staged && overall.size === 1 && overall.has('serial') && placed.size === 0) {
    chain((named.size ? [...named] : unnamed).map((child) => [child]));
  }
  if (violations.length === 0 && placed.size === 0) refuse(line, 'It does not say which children wait for which.');
  else if (violations.length === 0) {
    for (const child of children.keys()) {
      if (!placed.has(child)) refuse(line, `${title(child)} has no place in the order.`, 'Add its title to an item.');
    }
    const stuck = waitingForever(waits);
    if (stuck !== undefined) refuse(line, `${title(stuck)} can never start: children wait for each other.`);
  }
  return { after: waits.map((on) => [...on].sort((a, b) => a - b)), violations };
}

function readPassages(lines: Line[]): Passage[] {
  const passages: Passage[] = [];
  for (const { kind, nesting, number, text } of lines) {
    const words = withoutLeadingMarks(text);
    const isItem = kind === 'bullet' || kind === 'numbered';
    const isStage = nesting <= 1 && (kind === 'numbered' || STAGE.test(words));
    const open = passages.at(-1);
    if (open && !isStage && (kind === 'wrapped' || nesting > (isItem ? 1 : 0))) {
      open.texts.push(kind === 'wrapped' ? text : `; ${text}`);
      open.hasStagesInside ||= kind === 'numbered';
    } else {
      const texts = [STAGE.test(words) ? words.replace(STAGE, '') : text];
      passages.push({ line: number, texts, isStage, hasStagesInside: false });
    }
  }
  return passages;
}

/** "Any order:" is about the whole list. A longer sentence is more likely about the children within one item. */
function isCaption({ texts }: Passage): boolean {
  return texts.join(' ').split(' ').length <= 4;
}

/** A child that is in a cycle or waits for one, if there is any. */
function waitingForever(waits: Set<number>[]): number | undefined {
  const left = waits.map(({ size }) => size);
  const held = waits.map((): number[] => []);
  waits.forEach((needs, child) => needs.forEach((on) => held[on]?.push(child)));
  const started = [...waits.keys()].filter((child) => left[child] === 0);
  for (const on of started) {
    for (const child of held[on] ?? []) if ((left[child] = (left[child] ?? 0) - 1) === 0) started.push(child);
  }
  return started.length === waits.length ? undefined : left.findIndex(Boolean);
}

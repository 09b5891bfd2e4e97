import type { ListedChild } from './children.js';
import { asItLooks } from './text.js';

/** The words of the Order section that carry meaning. Any other word is a `word`. */
const keywords = {
  then: '→|then|followed by|after that|after which|afterwards|finally',
  before: 'before|blocks|unblocks',
  after: '←|after|once|until|need|needs|require|requires|depend on|depends on|wait for|waits for|blocked by|follows',
  rank: 'first|last|later|earlier',
  not: "not|cannot|never|can't|don't|doesn't|mustn't",
  free: `any order|either order|no order|no particular order|order does not matter|order doesn't matter|any time|none|n/a
    |no dependency|no dependencies|independent|independently|parallel|side by side|concurrently`,
  serial: `sequential|sequentially|in sequence|in order|in this order|in that order|as listed|order listed|listed order
    |order above|one after another|one after the other|one at a time|one by one`,
  rest: 'the rest|the others|all others|everything else|remaining',
  remark: ':|–|because|since|so|which',
  open: '(',
  close: ')',
  comma: ',|、',
  stop: '.|;|。',
};

export type Term = { kind: 'child'; index: number; numbered?: true } | { kind: keyof typeof keywords | 'word' };

interface Word {
  text: string;
  startsLine: boolean;
}

const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[\p{L}\p{M}\p{N}]+(?:['.-][\p{L}\p{N}]+){0,9}\+{0,2}|[→←:–(),、.;。#/]/gu;

/** Splits text into words and the punctuation that matters. Emphasis, quotes and brackets fall away. */
export function wordsOf(text: string): string[] {
  const plain = asItLooks(text)
    .normalize('NFKC')
    .replace(/\]\([^()\s]*\)/g, ' ')
    .replace(/(?:-{1,2}|={1,2})>|[⇒⟶➔➜➡]/g, ' → ')
    .replace(/<-{1,2}/g, ' ← ')
    .replace(/\s-{1,2}\s|—/g, ' – ')
    .replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/gu, ' $& ')
    .replaceAll('’', "'");
  return plain.match(WORD) ?? [];
}

/** Reads each passage, given as its lines, into the children and keywords that it names. */
export function readTerms(passages: string[][], children: ListedChild[]): Term[][] {
  const words = passages.map((lines) =>
    lines.flatMap((line) => wordsOf(line).map((text, at) => ({ text, startsLine: at === 0 }))),
  );
  const named = words.map(reader(children, false));
  // A bare number may count days or phases, so it is a child only where nothing else is.
  return named.flat().some((term) => term.kind === 'child' && !term.numbered)
    ? named
    : words.map(reader(children, true));
}

function reader(children: ListedChild[], byNumber: boolean): (words: Word[]) => Term[] {
  const phrases = new Map<string, Term>();
  const letters = new Map<string, Term>();
  const learn = (phrase: string, term: Term) => phrases.set(wordsOf(phrase).join(' ').toLowerCase(), term);
  for (const [kind, spellings] of Object.entries(keywords)) {
    for (const spelling of spellings.split('|')) learn(spelling, { kind: kind as keyof typeof keywords });
  }
  const numbered = children.every(({ label = '' }) => /^\d+$/.test(label));
  children.forEach(({ label }, index) => {
    const term = { kind: 'child', index } as const;
    const number = numbered ? label : index + 1;
    for (const lead of ['#', 'child ', 'task ']) learn(`${lead}${number ?? ''}`, { ...term, numbered: true });
    if (byNumber) learn(String(number), term);
    if (label?.length === 1 && !/\d/.test(label)) letters.set(label, term);
    else if (label && !/^\d+$/.test(label)) learn(label, term);
  });
  children.forEach(({ title, label }, index) => {
    const term = { kind: 'child', index } as const;
    learn(label && title.startsWith(`${label} `) ? title.slice(label.length) : title, term);
  });
  // A whole title outranks a shortened one, a label and a keyword.
  children.forEach(({ title }, index) => learn(title, { kind: 'child', index }));
  const lengths = [...new Set([...phrases.keys()].map((phrase) => phrase.split(' ').length))].sort((a, b) => b - a);
  const openers = new Set([...phrases.keys()].map((phrase) => phrase.split(' ', 1)[0]));

  return (words) => {
    const lower = words.map(({ text }) => text.toLowerCase());
    const terms: Term[] = [];
    for (let at = 0; at < words.length;) {
      const phraseOf = (length: number) => phrases.get(lower.slice(at, at + length).join(' '));
      const length = openers.has(lower[at]) ? lengths.find((n) => at + n <= words.length && phraseOf(n)) : undefined;
      const term = (length ? phraseOf(length) : letters.get(words[at]?.text ?? '')) ?? { kind: 'word' };
      const [earlier, previous] = [terms.at(-2), terms.at(-1)];
      // "C1: Parser" names one child, and a line that starts with a child after one that ends with one is a new sentence.
      if (term.kind === 'child' && term.index === indexOf(earlier) && /remark|stop/.test(previous?.kind ?? '')) {
        terms.pop();
      } else if (term.kind === 'child' && previous?.kind === 'child' && words[at]?.startsLine) {
        terms.push({ kind: 'stop' }, term);
      } else terms.push(term);
      at += length ?? 1;
    }
    return terms;
  };
}

function indexOf(term: Term | undefined): number | undefined {
  return term?.kind === 'child' ? term.index : undefined;
}

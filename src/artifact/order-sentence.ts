import type { Term } from './order-terms.js';

/** What one sentence of the Order section says. */
export interface Sentence {
  /** The children that it is about, in groups of which each waits for the one before. */
  groups: number[][];
  /** Pairs of a child and one that it waits for, stated with a word such as "after". */
  waits: [child: number, on: number][];
  /** It starts with a child, and so is no comment on the sentence before it. */
  direct: boolean;
  free: boolean;
  serial: boolean;
  /** It hints at a dependency, with "first" or "needs both", and names none. */
  vague: boolean;
  /** Why it can be read in more than one way. */
  doubt?: string;
}

/** Whether a child named at some point is a subject, something that the subjects wait for, or only mentioned. */
type Role = 'subject' | 'need' | 'aside';

/** `rest` are the children that the section never names. */
export function readSentences(terms: Term[], rest: number[]): Sentence[] {
  const sentences: Term[][] = [[]];
  let brackets = 0;
  terms.forEach((term, at) => {
    brackets = Math.max(0, brackets + Number(term.kind === 'open') - Number(term.kind === 'close'));
    if (term.kind !== 'stop' || brackets) sentences.at(-1)?.push(term);
    else if (terms[at + 1]?.kind !== 'then') sentences.push([]);
  });
  return sentences.filter((sentence) => sentence.length).map((sentence) => readSentence(sentence, rest));
}

function readSentence(terms: Term[], rest: number[]): Sentence {
  let group: number[] = [];
  const sentence: Sentence = {
    groups: [],
    waits: [],
    direct: terms[0]?.kind === 'child',
    free: false,
    serial: false,
    vague: false,
  };
  const commas = terms.filter(({ kind }) => kind === 'comma').length;
  let role: Role = 'subject';
  let outside = role as Role;
  let needs: number[] = [];
  let [negated, afterComma, listed, bracketed, ranked] = [false, false, false, false, false];
  const settle = (subjects: number[]) => {
    if (needs.length && !subjects.length) sentence.doubt = 'does not say which children wait';
    for (const child of subjects) for (const on of needs) sentence.waits.push([child, on]);
    needs = [];
  };

  for (const [at, term] of terms.entries()) {
    // "B cannot start before A" turns the word around.
    const kind: Term['kind'] = negated && term.kind === 'before' ? 'after' : term.kind;
    switch (kind) {
      case 'child':
      case 'rest':
        listed ||= afterComma && role === 'subject';
        if (role === 'need') sentence.vague = false;
        for (const child of term.kind === 'child' ? [term.index] : rest) {
          const named = role === 'need' ? needs : group;
          if (role !== 'aside' && !named.includes(child)) named.push(child);
        }
        break;
      case 'then':
      case 'before':
        if (kind === 'before' && !group.length && terms[at + 1]?.kind === 'child') sentence.doubt = 'is back to front';
        if (bracketed || (role === 'aside' && kind === 'before') || !group.length) break;
        if (listed && sentence.groups.length) sentence.doubt = 'may be one chain or several';
        settle(group);
        sentence.groups.push(group);
        [group, role, afterComma, listed] = [[], 'subject', false, false];
        break;
      case 'after':
        if (needs.length) sentence.doubt = 'states more than one dependency';
        role = negated && term.kind === 'after' ? 'aside' : 'need';
        sentence.vague = role === 'need';
        break;
      case 'rank':
        ranked = true;
        break;
      case 'comma':
        if (role === 'subject' && group.length) afterComma = true;
        if (role === 'need' && !group.length && (!needs.length || commas === 1)) role = 'subject';
        break;
      case 'remark':
        if (!bracketed && role !== 'need') role = group.length ? 'aside' : 'subject';
        else if (!group.length) role = 'subject';
        else if (needs.length) role = 'aside';
        break;
      case 'open':
        if (!group.length) break;
        [outside, role, bracketed] = [role, 'aside', true];
        break;
      case 'close':
        // "A, B (after C)" is about B alone.
        if (bracketed && outside !== 'need') settle(group.slice(-1));
        if (bracketed) [role, bracketed, negated] = [outside, false, false];
        break;
      case 'not':
        negated = true;
        if (group.length) role = 'aside';
        break;
      case 'free':
      case 'serial':
        if (negated) sentence.doubt = 'says what the order is not';
        sentence[kind] = true;
        break;
      default:
    }
  }
  settle(group);
  if (group.length) sentence.groups.push(group);
  sentence.vague ||= ranked && sentence.groups.length === 1 && sentence.waits.length === 0;
  return sentence;
}

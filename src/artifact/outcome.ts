import { asItLooks, substance, withoutLeadingMarks } from './text.js';

/** What an entry gives as its outcome: one that is allowed, with or without a reason, or else what it says instead. */
export type Outcome = { allowed: string; hasReason: boolean } | { instead: string | undefined };

// Words that settle the matter even though no rule lists them, so that "failed: passed only locally" is not "passed".
const SETBACK =
  /^(?:(?:not|never)(?: yet)? \S+?|fail(?:ed|s|ing)?|partial(?:ly)?|skipped|blocked|pending|untested|todo|no)(?![^\s.,;!])/;
// After one of these, as in "failed on CI", the word before it is a result and no adjective.
const LINK = /^(?:on|in|at|with|because|since|due|when|after)\b/;
const BREAK = /[|:\n–—→=]|\s-{1,2}>?\s|\.\s/;

/**
 * An outcome opens a clause or a table cell: "passed" in the middle of a sentence is none. One that stands alone
 * outranks one that starts a phrase, as in "Excluded files are skipped: passed".
 */
export function readOutcome(text: string, outcomes: string[]): Outcome {
  const longestFirst = outcomes.toSorted((a, b) => b.length - a.length);
  const opening = (clause: string) =>
    longestFirst.find((outcome) => {
      const word = spelling(outcome);
      return clause.startsWith(word) && !/^[\w'?-]/.test(clause.slice(word.length));
    });
  const clauses = spelling(text)
    .replace(/[([]([\w ]{1,30})[)\]]/g, '|$1|')
    .split(BREAK)
    .map((clause) => withoutLeadingMarks(clause.replace(/^[\s.,)\]-]+/, '')).trimEnd());

  const statements = clauses.flatMap((clause, at) => {
    const allowed = opening(clause);
    const word = allowed === undefined ? SETBACK.exec(clause)?.[0] : spelling(allowed);
    if (word === undefined) return [];
    const rest = clause.slice(word.length).trimStart();
    return [{ at, clause, allowed, rest, alone: !/^[a-z\d]/.test(rest) || LINK.test(rest) }];
  });
  const given = statements.find(({ alone }) => alone) ?? statements[0];
  if (!given) return { instead: undefined };
  if (given.allowed === undefined) return { instead: given.clause };

  // A choice that was left open, as in "passed / excluded", or taken back, as in "passed in part".
  const alternative = /^(?:[/,]|or |and )\s*(.*)/.exec(given.rest)?.[1] ?? '';
  const other = statements.find(({ allowed, rest }) => allowed && allowed !== given.allowed && rest === '');
  if (other) return { instead: `${given.allowed}, ${other.clause}` };
  if (outcomes.some((outcome) => spelling(outcome) === alternative)) return { instead: given.clause };
  if (/^(?:not|partly|partially|in part)\b/.test(given.rest)) return { instead: given.clause };

  const after = [given.rest, ...clauses.slice(given.at + 1)].map(substance);
  return { allowed: given.allowed, hasReason: after.some((words) => !/^(?:because|reason)?$/.test(words)) };
}

function spelling(text: string): string {
  return asItLooks(text).toLowerCase().replace(/[*`]/g, '').replaceAll('_', ' ');
}

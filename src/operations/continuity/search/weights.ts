import { withUnixLines } from '../../../artifact/text.js';
import { termsOf } from './words.js';

/** The most that each place adds to a term's weight. Together they fit one byte. */
const WEIGHT = { title: 140, lessons: 60, body: 50 };
const USUAL_TERMS = 300;
const LESSONS = /\blessons?\b/i;

async function lessonsIn(body: string): Promise<string> {
  if (!LESSONS.test(body)) return '';
  const { readOutline } = await import('../../../artifact/outline.js');
  const { sections, source } = readOutline({ body: withUnixLines(body), offset: 0 });
  return sections
    .filter(({ text }) => LESSONS.test(text))
    .flatMap(({ first, last }) => source.slice(first - 1, last))
    .join('\n');
}

/** Each term's weight in one file. In the body, repeats count for ever less, and a long text for less, as in BM25. */
export async function weigh(title: string, body: string): Promise<Map<string, number>> {
  const weights = new Map<string, number>();
  const terms = termsOf(body);
  for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + 1);
  const damping = 0.3 + (0.9 * terms.length) / USUAL_TERMS;
  for (const [term, times] of weights) weights.set(term, Math.ceil((WEIGHT.body * times) / (times + damping)));
  const raise = (text: string, by: number) => {
    for (const term of new Set(termsOf(text))) weights.set(term, (weights.get(term) ?? 0) + by);
  };
  raise(await lessonsIn(body), WEIGHT.lessons);
  raise(title, WEIGHT.title);
  return weights;
}

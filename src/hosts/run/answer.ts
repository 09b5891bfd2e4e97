// What an agent hands back as output. Models wrap it in prose and code fences, so it is looked for anywhere.

export interface Verdict {
  verdict: 'pass' | 'fail';
  confidence: 'high' | 'medium' | 'low';
  reviewed: string[];
  finding: string[];
}

export interface Answer {
  artifacts: Map<string, string>;
  verdict?: Verdict;
  skip?: string;
  fail?: string;
}

const ARTIFACT = /<owl-artifact key=["']?([\w.-]+)["']?>[ \t]*\n([^]*?)<\/owl-artifact>(?=[ \t`]*$)/gm;
const FENCED = /^(`{3,}|~{3,})(?:markdown|md)?\n([^]*)\n\1$/;
/** An answer comes last, and a long output is not searched for one from its start. */
const SEARCHED_LENGTH = 200_000;

const unfenced = (text: string) => `${FENCED.exec(text.trim())?.[2] ?? text.trim()}\n`;

/** The end of the object that opens at `start`, going by its braces and strings. */
function endOfObject(text: string, start: number): number | undefined {
  const token = /[\s\w.,:+[\]-]*("(?:[^"\\\n]|\\.)*"|[{}])/y;
  token.lastIndex = start;
  for (let depth = 0, match; (match = token.exec(text));) {
    if (match[1] === '{' && ++depth > 20) break;
    if (match[1] === '}' && --depth === 0) return token.lastIndex;
  }
  return undefined;
}

/** The outermost JSON objects in a text. */
function objectsIn(text: string): Record<string, unknown>[] {
  const objects: Record<string, unknown>[] = [];
  for (let start = text.indexOf('{'); start >= 0;) {
    const end = endOfObject(text, start);
    try {
      objects.push(JSON.parse(text.slice(start, end ?? start)) as Record<string, unknown>);
      start = text.indexOf('{', end);
    } catch {
      start = text.indexOf('{', start + 1);
    }
  }
  return objects;
}

const word = (value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : '');
const texts = (value: unknown) =>
  [value ?? []].flat().map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));

function verdictOf(object: Record<string, unknown>): Verdict | undefined {
  const verdict = (['pass', 'fail'] as const).find((known) => known === word(object.verdict));
  // A judge that does not say how sure it is leaves the decision to a person.
  const confidence = (['high', 'medium'] as const).find((known) => known === word(object.confidence)) ?? 'low';
  return (
    verdict && {
      verdict,
      confidence,
      reviewed: texts(object.reviewed),
      finding: texts(object.findings ?? object.finding),
    }
  );
}

/** With `sole`, an output that is nothing but a Markdown document is that artifact. */
export function readAnswer(output: string, sole?: string): Answer {
  const text = output.replace(/^\uFEFF/, '').replace(/\r\n/g, '\n');
  const artifacts = new Map([...text.matchAll(ARTIFACT)].map(([, key = '', body = '']) => [key, unfenced(body)]));
  if (sole && artifacts.size === 0 && /^(---\n|#+ )/.test(unfenced(text)))
    return { artifacts: new Map([[sole, unfenced(text)]]) };
  const objects = objectsIn(text.replace(ARTIFACT, '').slice(-SEARCHED_LENGTH));
  const reason = (key: string) =>
    objects
      .map((object) => Object.keys(object).length === 1 && object[key])
      .findLast((value): value is string => typeof value === 'string' && value.trim() !== '');
  return { artifacts, verdict: objects.map(verdictOf).findLast(Boolean), skip: reason('skip'), fail: reason('fail') };
}

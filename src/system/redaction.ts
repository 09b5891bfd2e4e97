// Agents hold OWL_DATABASE_URL for their own calls of Owl, and may print it.

const MARK = '[redacted]';

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Hosts print JSON, and quote a tool's JSON within it. */
function spellings(secret: string): string[] {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  return [secret, decoded(secret)].flatMap((text) => [text, escaped(text), escaped(escaped(text))]);
}

/** Hides the database's URL and its password. */
export class Redaction {
  private readonly url: string;
  private readonly secrets: string[];
  private readonly pattern: RegExp;

  constructor({ OWL_DATABASE_URL = '' }: NodeJS.ProcessEnv) {
    const url = (this.url = OWL_DATABASE_URL.trim());
    const passwords = [/^[^/]*\/\/[^:/?]*:([^/?]*)@/, /[?&]password=([^&]*)/].map((place) => place.exec(url)?.[1]);
    this.secrets = [...new Set([url, ...passwords].flatMap((secret) => (secret ? spellings(secret) : [])))];
    const literals = this.secrets.sort((a, b) => b.length - a.length).map((secret) => RegExp.escape(secret));
    this.pattern = new RegExp(literals.join('|') || '(?!)', 'g');
  }

  text(text: string): string {
    return text.replace(this.pattern, MARK);
  }

  /** A password may be an everyday word, which a document must keep. */
  document(text: string): string {
    return this.url ? text.replaceAll(this.url, MARK) : text;
  }

  /** An agent may quote the URL in a reason or a report, which would be stored. */
  input<T extends object>(input: T): T {
    const clean = (value: unknown): unknown =>
      typeof value === 'string' ? this.document(value) : Array.isArray(value) ? value.map(clean) : value;
    return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, clean(value)])) as T;
  }

  /** Where the end of a text starts that more text could make a secret of. */
  private undecided(text: string): number {
    const matches = [...text.matchAll(this.pattern)].map(
      ({ index, 0: { length } }) => [index, index + length] as const,
    );
    for (let at = Math.max(0, text.length - (this.secrets[0]?.length ?? 0)); at < text.length; at++) {
      const rest = text.slice(at);
      const isTaken = matches.some(([from, to]) => from < at && at < to);
      if (!isTaken && this.secrets.some((secret) => secret.startsWith(rest))) return at;
    }
    return text.length;
  }

  /** Redacts a text that comes in chunks, wherever they are cut. */
  stream(write: (text: string) => void): { add: (chunk: string) => void; end: () => void } {
    let held = '';
    const pass = (text: string, cut: number) => {
      held = text.slice(cut);
      if (cut > 0) write(this.text(text.slice(0, cut)));
    };
    return { add: (chunk) => pass(held + chunk, this.undecided(held + chunk)), end: () => pass(held, held.length) };
  }
}

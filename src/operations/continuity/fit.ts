/** Ever tighter limits: the characters of a text, and the items of a list. */
const LIMITS = [
  [Infinity, Infinity],
  [2000, 40],
  [1000, 20],
  [600, 12],
  [400, 8],
  [300, 6],
  [200, 5],
  [150, 4],
  [100, 3],
  [80, 2],
  [40, 1],
  [12, 1],
  [12, 0],
] as const;

/** Half an id, a command or a path is of no use. */
const WHOLE = /(^|\.)(id|task_id|step_id|kind|status|blocker|session_type|model_tier|class|command|folder|name|at)$/;

export interface Cut {
  /** For each field that was cut, how much of it is shown. */
  fields: Record<string, string>;
  /** The command that shows all of it. */
  rest: string;
}

function trimmed<T>(whole: T, characters: number, items: number): { value: T; fields: Cut['fields'] } {
  const fields: Cut['fields'] = {};
  const trim = (value: unknown, path: string): unknown => {
    if (typeof value === 'string') {
      if (value.length <= characters || WHOLE.test(path)) return value;
      fields[path] ??= 'shortened';
      return `${value.slice(0, characters).replace(/[\ud800-\udbff]$/, '')}…`;
    }
    if (Array.isArray(value)) {
      if (value.length > items) fields[path] = `${items} of ${value.length}`;
      return value.slice(0, items).map((item) => trim(item, path));
    }
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, trim(each, path ? `${path}.${key}` : key)]),
    );
  };
  return { value: trim(whole, '') as T, fields };
}

/** Shortens the longest texts and lists until the value, with its note of what was cut, is at most `bytes` of JSON. */
export function fit<T extends object>(whole: T, bytes: number, rest: string): (T & { cut?: Cut }) | undefined {
  for (const [characters, items] of LIMITS) {
    const { value, fields } = trimmed(whole, characters, items);
    const result = Object.keys(fields).length > 0 ? { ...value, cut: { fields, rest } } : value;
    if (Buffer.byteLength(JSON.stringify(result)) <= bytes) return result;
  }
  return undefined;
}

// Lists the keys of the files that people write, from the schemas that check those files.
import fs from 'fs-extra';

interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
  definitions?: Record<string, Schema>;
}

type Row = [path: string, values: string, meaning: string];

export function keysOf(name: string): Row[] {
  const root = fs.readJsonSync(`schemas/${name}.json`) as Schema;

  /** The forms that a value may take, with references followed. */
  function formsOf(schema: Schema): Schema[] {
    const target = root.definitions?.[schema.$ref?.split('/').at(-1) ?? ''];
    return (target ? [target] : (schema.anyOf ?? schema.allOf))?.flatMap(formsOf) ?? [schema];
  }

  function valuesOf(form: Schema): string[] {
    const word = form.const ?? /^\^(\w+)\$$/.exec(form.pattern ?? '')?.[1];
    const words = form.enum ?? (word === undefined ? undefined : [word]);
    if (words) return words.map((each) => `\`${String(each)}\``);
    return [form.type ?? 'object'].flat().map((type) => ({ object: 'map', array: 'list' })[type] ?? type);
  }

  function rowsUnder(schema: Schema, prefix: string): Row[] {
    return formsOf(schema).flatMap(({ properties = {}, additionalProperties: named, items, required }) => {
      if (items) return rowsUnder(items, prefix);
      const keys = Object.entries(typeof named === 'object' ? { '<name>': named } : properties);
      return keys.flatMap(([key, value]): Row[] => {
        const forms = formsOf(value);
        // A pattern's description is the message for a value that breaks it, and says nothing of the key.
        const about = [value, ...forms].find(({ description, pattern }) => description && !pattern)?.description;
        const meaning = [required?.includes(key) && 'Required.', about].filter(Boolean).join(' ');
        const below = rowsUnder(value, `${prefix}${key}.`);
        if (!meaning && (below.length || key === '<name>')) return below;
        return [[`\`${prefix}${key}\``, [...new Set(forms.flatMap(valuesOf))].join(', '), meaning], ...below];
      });
    });
  }

  return [...new Map(rowsUnder(root, '').map((row) => [row[0], row])).values()];
}

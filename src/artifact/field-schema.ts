import { Ajv, type ErrorObject } from 'ajv';
import { precompiled } from '../generated/shipped-fields.js';
import { compilePattern, withinPatternLimit } from '../workflow/pattern.js';
import { ajvOptions } from './ajv-options.js';

/** Compiles an author's front-matter schema into a function that lists a value's faults. Throws for a bad schema. */
export function compileFieldSchema(schema: object, { strict = false } = {}): (fields: unknown) => ErrorObject[] {
  const patterns: string[] = [];
  const regExp = (pattern: string) => {
    patterns.push(pattern);
    const { source, flags } = compilePattern(pattern);
    // In JSON Schema, ^ and $ are the ends of the whole value.
    return new RegExp(source, flags.replace('m', ''));
  };
  const code = { optimize: false, regExp: Object.assign(regExp, { code: 'compilePattern' }) };
  const validate =
    precompiled[JSON.stringify(schema)] ??
    new Ajv({ ...ajvOptions, strictSchema: strict, code }).compile({ ...schema, $async: false });
  return (fields) => {
    const run = () => (validate(fields) ? [] : (validate.errors ?? []));
    return patterns.length ? withinPatternLimit(`The front-matter pattern ${patterns.join(' or ')}`, run) : run();
  };
}

import { Ajv, type ErrorObject, type Options } from 'ajv';
import { compilePattern, withinPatternLimit } from '../workflow/pattern.js';

export const ajvOptions = {
  // Loading and checking against the meta-schema is most of ajv's start-up, and `checkArtifactType` has done it.
  meta: false,
  validateSchema: false,
  validateFormats: false,
  strict: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  logger: false,
} satisfies Options;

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
  const validate = new Ajv({ ...ajvOptions, strictSchema: strict, code }).compile({ ...schema, $async: false });
  return (fields) => {
    const run = () => (validate(fields) ? [] : (validate.errors ?? []));
    return patterns.length ? withinPatternLimit(`The front-matter pattern ${patterns.join(' or ')}`, run) : run();
  };
}

import type { ErrorObject } from 'ajv';
import { isScalar } from 'yaml';
import type { ArtifactTypeDefinition } from '../generated/artifact.js';
import { nearest } from '../nearest.js';
import { showPath, type Path } from '../workflow/problem.js';
import { explainErrors, pathOf } from '../workflow/schema.js';
import type { YamlSource } from '../workflow/yaml.js';
import { compileFieldSchema } from './field-schema.js';
import type { FrontMatter } from './front-matter.js';
import type { Template } from './template.js';
import { substance } from './text.js';
import { describeField, fieldRules, type FieldRule } from './type.js';
import { violation, type Violation } from './violation.js';

type Fields = Record<string, unknown>;

const compiled = new WeakMap<object, ReturnType<typeof compileFieldSchema>>();

/** Checks the front matter against its schema, and gives the fields as the schema reads them. */
export function checkFields(
  front: FrontMatter,
  definition: ArtifactTypeDefinition,
  template: Template,
): { fields: Fields; violations: Violation[] } {
  const { yaml, fault } = front;
  const fields = { ...front.fields };
  if (fault) return { fields, violations: [fault] };
  if (!definition.front_matter) return { fields, violations: [] };

  const rules = fieldRules(definition);
  const required = rules.filter((rule) => rule.required);
  if (!yaml && required.length) {
    const description = 'The file does not start with front matter.';
    const fix = /^\s*```+[a-z]*\n---\n/.test(front.body)
      ? 'Remove the code fence around the document.'
      : `Start it with these keys between two --- lines: ${required.map(describeField).join(', ')}.`;
    return { fields, violations: [violation('front_matter_missing', 1, { description, fix })] };
  }

  const faultsOf = compiled.getOrInsertComputed(definition.front_matter, compileFieldSchema);
  let errors = faultsOf(fields);
  if (errors.length && yaml) {
    for (const error of errors) readAsMeant(error, fields, yaml);
    errors = faultsOf(fields);
  }

  const invalid = (path: Path, description: string, fix?: string) => {
    const field = showPath(path);
    const rule = rules.find(({ key }) => key === field);
    fix ??= rule ? `Set ${describeField(rule)} in the front matter.` : `Correct ${field || 'the front matter'}.`;
    return violation('front_matter_invalid', lineOf(yaml, path), { field, description, fix });
  };
  const absent = errors.filter(({ schemaPath }) => schemaPath === '#/required');
  // Under a condition the key's usual values are no advice, since the one that was refused is among them.
  const conditional = errors.filter(({ schemaPath }) => /(?<!\/properties)\/(?:then|else)\//.test(schemaPath));
  const violations = [
    ...absent.map(({ params }) => {
      const key = String(params.missingProperty);
      const slip = nearest(
        key,
        Object.keys(fields).filter((name) => !rules.some((rule) => rule.key === name)),
      );
      return invalid([key], `The front matter has no value for "${key}".`, slip && `Rename "${slip}" to "${key}".`);
    }),
    ...explainErrors(errors.filter((error) => !absent.includes(error) && !conditional.includes(error))).map(
      ({ path, message }) => invalid(path, message),
    ),
    ...explainErrors(conditional).map(({ path, message }) =>
      invalid(path, message, 'The values of other keys demand this. Change it, unless one of those is wrong.'),
    ),
  ];
  for (const rule of required) {
    const problem = unfilled(rule, fields[rule.key], template);
    if (problem && !violations.some(({ field }) => field === rule.key)) {
      violations.push(invalid([rule.key], `"${rule.key}" is ${problem}.`, `Write your own text for ${rule.key}.`));
    }
  }
  return { fields, violations };
}

export function* checkCompletion(
  { yaml }: FrontMatter,
  fields: Fields,
  { validation }: ArtifactTypeDefinition,
): Iterable<Violation> {
  for (const [field, wanted] of Object.entries(validation?.completion_front_matter ?? {})) {
    const allowed = [wanted].flat();
    if (allowed.some((value) => fields[field] === value || fields[field] === String(value))) continue;
    yield violation('completion_requirement', lineOf(yaml, [field]), {
      field,
      description: `The step is complete only when "${field}" is ${allowed.join(' or ')}.`,
      fix: `Once that is true, set ${field}: ${String(allowed[0])} in the front matter.`,
    });
  }
}

/** YAML guesses types from spelling. Where the schema refuses the guess, `404` is text and a blank key is absent. */
function readAsMeant({ instancePath, keyword, params, data }: ErrorObject, fields: Fields, yaml: YamlSource): void {
  const path = pathOf(instancePath);
  const key = path.at(-1);
  if (key === undefined) return;
  if (data === null && path.length === 1) {
    Reflect.deleteProperty(fields, key);
  } else if (typeof data === 'number' || typeof data === 'boolean') {
    const node = yaml.document.getIn(path, true);
    const spelling = (isScalar(node) ? node.source : undefined) ?? String(data);
    const wanted: unknown[] = [params.type, params.allowedValues, params.allowedValue].flat();
    if (!wanted.includes(keyword === 'type' ? 'string' : spelling)) return;
    path.slice(0, -1).reduce((parent, part) => parent[part] as Fields, fields)[key] = spelling;
  }
}

function unfilled(
  { key, values, types, hasDefault }: FieldRule,
  value: unknown,
  template: Template,
): string | undefined {
  if (values) return undefined;
  if (value === null) return types.includes('null') ? undefined : 'blank';
  if (typeof value !== 'string') return undefined;
  if (value.trim() === '') return 'blank';
  const inTemplate = hasDefault || !template.mayHold(value) ? undefined : template.front.fields[key];
  if (typeof inTemplate !== 'string' || substance(value) !== substance(inTemplate)) return undefined;
  // One plain word in a template, such as `draft`, is a default that a writer may keep.
  return /[\s<[{…]|\.\.\.|^(todo|tbd|fixme|xxx)/i.test(inTemplate) ? "still the template's placeholder" : undefined;
}

function lineOf(yaml: YamlSource | undefined, path: Path): number {
  return yaml?.place({ code: '', path, message: '' }).line ?? 1;
}

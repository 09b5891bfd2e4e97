import { Ajv } from 'ajv';
import draft7 from 'ajv/dist/refs/json-schema-draft-07.json' with { type: 'json' };
import type { ArtifactTypeDefinition } from '../generated/artifact.js';
import { suggest } from '../nearest.js';
import { compilePattern } from '../workflow/pattern.js';
import { showPath, type Finding, type Path } from '../workflow/problem.js';
import { explainErrors } from '../workflow/schema.js';
import { ajvOptions } from './ajv-options.js';
import { compileFieldSchema } from './field-schema.js';
import { coverageRules, fieldRules, patternRules } from './type.js';

/** Finds the faults in a definition that schemas/artifact.json cannot see. */
export function checkArtifactType(definition: ArtifactTypeDefinition): Finding[] {
  const schemaFaults = definition.front_matter ? checkSchema(definition.front_matter) : [];
  return [
    ...(schemaFaults.length ? schemaFaults : checkCompletionValues(definition)),
    ...patternRules(definition).flatMap(({ pattern, type }, at) =>
      type === 'regex' ? checkPattern(pattern, ['validation', 'required_patterns', at]) : [],
    ),
    ...checkCoverageRules(schemaFaults.length ? { ...definition, front_matter: undefined } : definition),
  ];
}

function checkSchema(schema: Record<string, unknown>): Finding[] {
  // A strict compile is the cheap test. The meta-schema takes ten times as long, but it says where each fault is.
  // Compiling passes over a number where a key's schema belongs.
  const plausible = Object.values(schema.properties ?? {}).every((property) => typeof property === 'object');
  if (plausible && failureOf(() => compileFieldSchema(schema, { strict: true })) === undefined) return [];
  const validate = new Ajv(ajvOptions).compile({
    ...draft7,
    properties: { ...draft7.properties, $defs: draft7.properties.definitions, deprecated: true, nullable: true },
    patternProperties: { '^x-': true },
    additionalProperties: false,
  });
  if (!validate(schema)) {
    const errors = (validate.errors ?? []).map((error) => ({
      ...error,
      instancePath: `/front_matter${error.instancePath}`,
    }));
    // A keyword that takes several forms has a complaint from each, and the first is about the usual form.
    return [
      ...new Map(
        explainErrors(errors)
          .toReversed()
          .map((fault) => [showPath(fault.path), fault]),
      ).values(),
    ].reverse();
  }
  const failure = failureOf(() => compileFieldSchema(schema));
  if (failure === undefined) return [];
  return [{ code: 'invalid_schema', path: ['front_matter'], message: `"front_matter" cannot be used: ${failure}.` }];
}

function checkValue(definition: ArtifactTypeDefinition, field: string, value: string, path: Path): Finding[] {
  const allowed = fieldRules(definition)
    .find(({ key }) => key === field)
    ?.values?.map(String);
  if (!allowed || allowed.includes(value)) return [];
  return [{ code: 'invalid_value', path, message: `"${field}" can never be ${value}. ${suggest(value, allowed)}` }];
}

function checkCompletionValues(definition: ArtifactTypeDefinition): Finding[] {
  return Object.entries(definition.validation?.completion_front_matter ?? {}).flatMap(([field, value]) =>
    [value]
      .flat()
      .flatMap((one) => checkValue(definition, field, String(one), ['validation', 'completion_front_matter', field])),
  );
}

function checkCoverageRules(definition: ArtifactTypeDefinition): Finding[] {
  const isList = Array.isArray(definition.validation?.covers);
  return coverageRules(definition).flatMap(({ ids, outcomes = [], needs_reason = [], needs_front_matter = {} }, at) => {
    const path = ['validation', 'covers', ...(isList ? [at] : [])];
    const strays = (key: string, named: string[]) =>
      named
        .filter((outcome) => !outcomes.includes(outcome))
        .map((outcome) => ({
          code: 'invalid_value',
          path: [...path, key],
          message: `"${outcome}" is not one of the rule's outcomes. ${suggest(outcome, outcomes)}`,
        }));
    return [
      ...(ids === undefined ? [] : checkPattern(ids, [...path, 'ids'])),
      ...strays('needs_reason', needs_reason),
      ...strays('needs_front_matter', Object.keys(needs_front_matter)),
      ...Object.entries(needs_front_matter).flatMap(([outcome, fields]) =>
        Object.entries(fields).flatMap(([field, values]) =>
          values.flatMap((value) =>
            checkValue(definition, field, String(value), [...path, 'needs_front_matter', outcome, field]),
          ),
        ),
      ),
    ];
  });
}

function checkPattern(pattern: string, path: Path): Finding[] {
  const failure = failureOf(() => compilePattern(pattern));
  return failure === undefined ? [] : [{ code: 'invalid_pattern', path, message: `${failure}.` }];
}

function failureOf(compile: () => unknown): string | undefined {
  try {
    compile();
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

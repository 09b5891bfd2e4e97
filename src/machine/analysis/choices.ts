// The inputs and artifact contents that a workflow can tell apart.
import type { ConditionDefinition } from '../../generated/workflow.js';
import type { ArtifactSlot, Step, Workflow } from '../../workflow/workflow.js';
import type { Content } from './move.js';

/** What an artifact's type allows in a front matter field. Without `values`, anything. */
export interface FieldDomain {
  values?: string[];
  required: boolean;
}

/** By artifact key, then by field. */
export type Domains = Record<string, Record<string, FieldDomain>>;

const SOMETHING_ELSE = 'something else';

export function questionsOf({ when, gates }: Step): ConditionDefinition[] {
  return [...(when ? [when] : []), ...gates.filter((gate) => gate.kind === 'artifact')];
}

/** One value for each different set of answers that the questions would get. */
function distinct(domain: FieldDomain | undefined, questions: ConditionDefinition[]): (string | undefined)[] {
  const lists = questions.map((question) => (question.in ?? []).map(String));
  const values = [...(domain?.values ?? [...lists.flat(), SOMETHING_ELSE]), ...(domain?.required ? [] : [undefined])];
  const byAnswers = new Map(
    values.toReversed().map((value) => [lists.map((list) => list.includes(value ?? '')).join(), value]),
  );
  return [...byAnswers.values()].reverse();
}

/** Every way to pick one from each list, made as they are asked for, since there can be very many. */
export function* combinations<T>([first, ...rest]: Iterable<T>[]): Generator<T[]> {
  if (!first) yield [];
  else for (const item of first) for (const others of combinations(rest)) yield [item, ...others];
}

export function* inputChoices(workflow: Workflow): Generator<Record<string, string>> {
  const questions = [...workflow.steps.values()].flatMap(questionsOf);
  const lists = Object.entries(workflow.definition.inputs ?? {}).map(([name, input]) => {
    const asked = questions.filter((question) => question.input === name);
    const values = distinct({ values: input.enum?.map(String), required: true }, asked);
    return asked.length || input.default === undefined ? values.map((value) => ({ [name]: value ?? '' })) : [{}];
  });
  for (const picked of combinations(lists)) yield Object.assign({}, ...picked) as Record<string, string>;
}

export function contentChoices(
  workflow: Workflow,
  domains: Domains,
  { key, fields, patterns, optional }: ArtifactSlot,
): Iterable<Content> {
  const questions = [...workflow.steps.values()].flatMap(questionsOf).filter(({ artifact }) => artifact === key);
  const parts: NonNullable<Content>[][] = [
    ...fields.map((field) =>
      distinct(
        domains[key]?.[field],
        questions.filter((question) => question.field === field),
      ).map((value) => (value === undefined ? {} : { fields: { [field]: value } })),
    ),
    ...patterns.map((pattern) => [{ matches: [pattern] }, {}]),
  ];
  return {
    *[Symbol.iterator]() {
      for (const picked of combinations(parts)) {
        yield {
          fields: Object.assign({}, ...picked.map((part) => part.fields)) as Record<string, string>,
          matches: picked.flatMap((part) => part.matches ?? []),
        };
      }
      if (optional) yield null;
    },
  };
}

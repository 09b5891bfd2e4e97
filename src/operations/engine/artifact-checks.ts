import { hashArtifact } from '../../artifact/hash.js';
import { coveredArtifacts } from '../../artifact/type.js';
import type { Violation } from '../../artifact/violation.js';
import { OwlError } from '../../errors.js';
import type { ArtifactFacts } from '../../generated/event.js';
import { patternMatches } from '../../workflow/pattern.js';
import { inFile } from '../../workflow/problem.js';
import { pathOf, readArtifact, slotOf, typeOf } from './artifact-files.js';
import type { Task } from './task.js';

export interface CheckedArtifact {
  key: string;
  path: string;
  exists: boolean;
  valid: boolean;
  violations: Violation[];
  facts: ArtifactFacts;
}

/** Validates an artifact, and gathers what the workflow's gates and conditions ask about it. */
export async function checkArtifact(
  task: Task,
  key: string,
  completing: boolean,
  text = readArtifact(task, key),
): Promise<CheckedArtifact> {
  const slot = slotOf(task, key);
  const type = typeOf(task, key);
  const place = { key: slot.key, path: pathOf(task, key), exists: text !== undefined };
  if (text === undefined && slot.optional && completing)
    return { ...place, valid: true, violations: [], facts: { hash: null } };
  const { validateArtifact } = await import('../../artifact/validate.js');
  // What a skipped step left behind is a draft, and holds nobody to anything.
  const isHandedIn = (covered: string) =>
    slotOf(task, covered).creators.some((id) => task.context.steps[id]?.settled !== 'skipped');
  const earlier = Object.fromEntries(
    coveredArtifacts(type)
      .filter(isHandedIn)
      .map((covered) => [covered, readArtifact(task, covered)]),
  );
  const { violations, fields, body } = inFile(place.path, () => validateArtifact(text, type, { completing, earlier }));
  const valid = !violations.some(({ level }) => level === 'error');
  const asked = slot.fields.flatMap((field) =>
    Object.hasOwn(fields, field) ? [[field, asText(fields[field])] as const] : [],
  );
  const facts: ArtifactFacts = {
    hash: text === undefined ? null : hashArtifact(text),
    ...(!valid && { invalid: true }),
    ...(asked.length > 0 && { fields: Object.fromEntries(asked) }),
    ...(slot.patterns.length > 0 && { matches: slot.patterns.filter((pattern) => patternMatches(pattern, body)) }),
  };
  return { ...place, valid, violations, facts };
}

function asText(value: unknown): string {
  return (typeof value === 'string' ? value.trim() : JSON.stringify(value)).slice(0, 500);
}

export function artifactInvalid(task: Task, checked: CheckedArtifact[]): OwlError {
  const violations = checked
    .filter(({ valid }) => !valid)
    .flatMap(({ key, path, violations }) => violations.map((violation) => ({ ...violation, artifact: key, path })));
  const errors = violations.filter(({ level }) => level === 'error');
  const [first] = errors;
  const more = errors.length > 1 ? ` (${errors.length} violations in all)` : '';
  return new OwlError(
    'artifact_invalid',
    `${first?.path ?? ''}:${first?.line ?? 1}: ${first?.description ?? ''}${more}`,
    {
      fix: errors.length === 1 ? first?.fix : undefined,
      details: {
        task_id: task.id,
        file: first?.path,
        violations: violations.map(({ path, ...violation }) =>
          path === first?.path ? violation : { ...violation, path },
        ),
      },
    },
  );
}

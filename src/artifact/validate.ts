import { checkCoverage } from './covers.js';
import { checkCompletion, checkFields } from './fields.js';
import { checkSections, checkWritten } from './filled.js';
import { readFrontMatter } from './front-matter.js';
import { readOutline } from './outline.js';
import { checkConflicts, checkPatterns, checkPlaceholders } from './patterns.js';
import { checkClauses, checkScenarios } from './scenarios.js';
import { Template } from './template.js';
import { requiredSections, type ArtifactType } from './type.js';
import { collect, violation, type Violation } from './violation.js';

export interface ValidationOptions {
  /** Adds the rules that hold only when the artifact's step is completed. */
  completing?: boolean;
  /** The text of each artifact that `coveredArtifacts` names, by key. */
  earlier?: Record<string, string | undefined>;
}

export interface Validation {
  /** The artifact is valid when none of these is an error. */
  violations: Violation[];
  fields: Record<string, unknown>;
  /** The text after the front matter, with LF line endings. */
  body: string;
}

/** Checks an artifact's text, which is undefined if there is no file. Throws only `limit_exceeded`. */
export function validateArtifact(
  text: string | undefined,
  type: ArtifactType,
  { completing = false, earlier = {} }: ValidationOptions = {},
): Validation {
  if (text === undefined) {
    const particulars = { description: 'The artifact has not been written.', fix: 'Write it from its template.' };
    return { violations: [violation('missing_artifact', 1, particulars)], fields: {}, body: '' };
  }
  const { definition } = type;
  const front = readFrontMatter(text);
  const outline = readOutline(front);
  const template = new Template(type.template);
  const { fields, violations } = checkFields(front, definition, template);
  return {
    violations: collect(
      violations,
      checkConflicts(outline),
      completing && !front.fault ? checkCompletion(front, fields, definition) : [],
      requiredSections(type).length || front.fault ? [] : checkWritten(front, outline, template),
      checkSections(outline, template, definition),
      checkPatterns(outline, definition),
      checkScenarios(outline, definition),
      checkClauses(outline, definition),
      checkCoverage(outline, definition, earlier, fields),
      checkPlaceholders(outline, definition),
    ),
    fields,
    body: front.body,
  };
}

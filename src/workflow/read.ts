import { OwlError } from '../errors.js';
import { validate } from '../generated/workflow-validator.js';
import type { WorkflowDefinition } from '../generated/workflow.js';
import { limits } from '../limits.js';
import { checkGates } from './check-gates.js';
import { checkPaths } from './check-paths.js';
import { checkReferences } from './check-references.js';
import { ancestry } from './graph.js';
import { type Checked, readDocument } from './schema.js';
import { withNewProblems } from './problem.js';
import { salvage } from './salvage.js';

/** Parses a workflow and runs every check that needs no other file. */
export function readWorkflow(text: string, file: string): Checked<WorkflowDefinition> {
  const document = readDocument(text, validate, salvage);
  const definition = document.value;
  if (!definition) return document;
  if (definition.steps.length > limits.steps) {
    throw new OwlError(
      'limit_exceeded',
      `${file} has ${definition.steps.length} steps, and the limit is ${limits.steps}.`,
      { fix: 'Split the work between a composite task and its children.' },
    );
  }
  const ancestors = ancestry(definition.steps);
  const findings = [checkReferences, checkGates, checkPaths].flatMap((pass) => [...pass(definition, ancestors)]);
  return { ...document, problems: withNewProblems(document.problems, findings.map(document.place)) };
}

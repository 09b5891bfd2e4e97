import { OwlError } from '../errors.js';
import { validate } from '../generated/workflow-validator.js';
import type { WorkflowDefinition } from '../generated/workflow.js';
import { limits } from '../limits.js';
import { checkGates } from './check-gates.js';
import { checkPaths } from './check-paths.js';
import { checkReferences } from './check-references.js';
import { ancestry } from './graph.js';
import { type Finding, withNewProblems } from './problem.js';
import { salvage } from './salvage.js';
import { type Checked, readDocument } from './schema.js';

/** Parses a workflow and runs every check that needs no other file. */
export function readWorkflow(text: string, file: string): Checked<WorkflowDefinition> {
  const document = readDocument(text, file, validate, salvage);
  const definition = document.value;
  if (!definition) return document;
  checkCounts(definition, file);
  const ancestors = ancestry(definition.steps);
  const findings: Finding[] = [];
  for (const pass of [checkReferences, checkGates, checkPaths]) {
    for (const finding of pass(definition, ancestors)) if (findings.push(finding) >= limits.problems) break;
  }
  return { ...document, problems: withNewProblems(document.problems, findings.map(document.place)) };
}

function checkCounts({ steps, artifacts = {} }: WorkflowDefinition, file: string): void {
  const check = (what: string, count: number, limit: number) => {
    if (count > limit)
      throw new OwlError('limit_exceeded', `${file} has ${count} ${what}, and the limit is ${limit}.`, {
        fix: 'Split the work between a composite task and its children.',
      });
  };
  check('steps', steps.length, limits.steps);
  check('artifacts', Object.keys(artifacts).length, limits.artifacts);
  for (const { id, gates = [] } of steps) check(`gates in step ${id}`, gates.length, limits.gatesInStep);
}

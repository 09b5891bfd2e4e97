// What a person reads of a task's work.
import { stripVTControlCharacters } from 'node:util';
import { readFrontMatter } from '../../artifact/front-matter.js';
import { OwlError } from '../../errors.js';
import type { Snapshot } from '../../machine/state.js';
import { portable } from '../../project/containment.js';
import type { Workflow } from '../../workflow/workflow.js';
import { driftedArtifacts, pathOf, readArtifact } from '../engine/artifact-files.js';
import { outputOf } from '../engine/checks.js';
import type { Task } from '../engine/task.js';
import { stepStates } from '../tasks/status.js';

export const DIFF_BYTES = 400_000;
const DOCUMENT_LENGTH = 300_000;

export interface Exhibit {
  key: string;
  path: string;
  fields: Record<string, unknown>;
  body: string;
  /** The file's text, which may hold what Markdown does not show. */
  source: string;
  truncated?: boolean;
  /** It differs from what was last handed in. */
  edited: boolean;
  /** Why it cannot be read. */
  fault?: string;
}

/** Those of the artifacts that have been written. */
export function exhibitsOf(task: Task, keys: Iterable<string>): Exhibit[] {
  const drifted = driftedArtifacts(task);
  return [...new Set(keys)].flatMap((key): Exhibit[] => {
    const known = { key, edited: drifted.includes(key) };
    try {
      const text = readArtifact(task, key);
      if (text === undefined) return [];
      const source = text.slice(0, DOCUMENT_LENGTH);
      const { fields, body, fault } = readFrontMatter(source);
      const path = portable(task.session.project.root, pathOf(task, key));
      return [{ ...known, path, fields, body: fault ? source : body, source, truncated: source !== text }];
    } catch (error) {
      return [{ ...known, path: '', fields: {}, body: '', source: '', fault: OwlError.from(error).message }];
    }
  });
}

export function titledSteps(workflow: Workflow, snapshot: Snapshot) {
  return stepStates(workflow, snapshot).map((state) => ({
    ...state,
    title: workflow.definition.steps.find(({ id }) => id === state.id)?.title ?? state.id,
    gates: (state.gates ?? []).map((gate) => ({ ...gate, output: undefined as string | undefined })),
  }));
}

/** Each step as it is now, with the last output of each command that has a result. */
export async function evidenceOf(task: Task) {
  const logs = new Map<string, string | undefined>();
  for (const event of await task.session.store.events(task.id))
    if ('commands' in event)
      for (const [position, { log }] of Object.entries(event.commands ?? {}))
        logs.set(`${event.step} ${position}`, log);
  const steps = titledSteps(task.workflow, task.snapshot);
  for (const { id, gates } of steps)
    for (const [position, gate] of gates.entries())
      if (gate.result)
        gate.output = stripVTControlCharacters(outputOf(task, logs.get(`${id} ${position}`)).output ?? '');
  return steps;
}

import { dirname } from 'node:path';
import { withUnixLines } from '../artifact/text.js';
import { attempt } from '../errors.js';
import type { Pin } from '../generated/pin.js';
import type { WorkflowDefinition } from '../generated/workflow.js';
import { hashText } from '../hash.js';
import type { PromptSource } from '../workflow/check-references.js';
import { escapes, tidyPath } from '../workflow/path-template.js';
import { inside } from './containment.js';
import { readAuthored } from './files.js';
import type { Project } from './project.js';

function sourceIn(
  definition: WorkflowDefinition | undefined,
  stepId: string,
  variant: string | undefined,
): PromptSource | undefined {
  const step = definition?.steps.find(({ id }) => id === stepId);
  const chosen = variant === undefined ? step : step?.variants?.[variant];
  return chosen && (chosen.context ?? chosen.context_file) === undefined ? step : chosen;
}

/** A step's prompt as it is today. Where the file is gone, or the workflow gone or broken, the pinned one serves. */
export async function readPrompt(
  project: Project,
  pin: Pin,
  step: string,
  variant: string | undefined,
): Promise<string> {
  const path = inside(project.roles.control, pin.source);
  const text = attempt(() => readAuthored(path));
  const edited = typeof text === 'string' && hashText(text) !== pin.source_hash;
  const live = edited ? sourceIn(await parseLeniently(text, path), step, variant) : undefined;
  const pinned = sourceIn(pin.definition, step, variant);
  const read = (source: PromptSource | undefined) =>
    source?.context_file && !escapes(source.context_file)
      ? readAuthored(inside(dirname(path), tidyPath(source.context_file)))
      : source?.context;
  return withUnixLines(read(live) ?? read(pinned) ?? pin.prompts[pinned?.context_file ?? ''] ?? '').trim();
}

async function parseLeniently(text: string, file: string): Promise<WorkflowDefinition | undefined> {
  const [{ readDocument }, { validate }] = await Promise.all([
    import('../workflow/schema.js'),
    import('../generated/workflow-validator.js'),
  ]);
  return readDocument(text, file, validate).value;
}

import { resolve } from 'node:path';
import { OwlError } from '../../errors.js';
import { validate } from '../../generated/export-validator.js';
import type { TaskRecord } from '../../generated/task.js';
import { parseJson } from '../../json.js';
import { limits } from '../../limits.js';
import { workflowsIn } from '../../machine/replay.js';
import { readAuthored } from '../../project/files.js';
import type { LoggedEvent } from '../../store/record.js';
import { readWorkflow } from '../../workflow/read.js';
import { explainErrors } from '../../workflow/schema.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import { pinnedOf } from '../engine/load.js';
import { invalid } from '../operation.js';
import type { Session } from '../session.js';

/** A task's past, from the store or from an exported file. */
export interface History {
  id: string;
  events: LoggedEvent[];
  workflows: Map<string, Workflow>;
  /** The record as it is stored, whether or not it agrees with the log. */
  stored: Partial<TaskRecord> | undefined;
}

export async function historyOf(session: Session, id: string): Promise<History> {
  const { events, record } = await session.store.history(id);
  const workflows = new Map<string, Workflow>();
  for (const workflow of workflowsIn(events))
    workflows.set(workflow.hash, (await pinnedOf(session, { id, workflow })).workflow);
  return { id, events, workflows, stored: record };
}

/** Artifacts, prompts, code and check output stay behind. */
export function exported({ id, events, workflows, stored }: History): string {
  const withoutPrompts = (key: string, value: unknown) => (key === 'context' && typeof value === 'string' ? '' : value);
  const definitions = [...workflows].map(
    ([hash, { definition }]) => [hash, JSON.parse(JSON.stringify(definition, withoutPrompts)) as object] as const,
  );
  return `${JSON.stringify({ owl_export: 1, task_id: id, workflows: Object.fromEntries(definitions), events, stored })}\n`;
}

export async function importedHistory({ cwd }: Session, file: string): Promise<History> {
  const path = resolve(cwd, file);
  const text = readAuthored(path, limits.exportBytes);
  const refuse = (why: string) =>
    invalid(`${path} ${why}`, 'Give a file that was written by: owl replay --export <file>');
  if (text === undefined) throw refuse('does not exist.');
  const document = parseJson(text);
  if (document === undefined) throw refuse('is not JSON, or is cut short.');
  if (Number((document as { owl_export?: unknown } | null | undefined)?.owl_export) > 1)
    throw new OwlError('format_too_new', `A newer Owl exported ${path}.`);
  if (!validate(document))
    throw refuse(`is not an exported task. ${explainErrors(validate.errors ?? [])[0]?.message ?? ''}`);
  const { validate: isEvent } = await import('../../generated/event-validator.js');
  const broken = document.events.findIndex(({ id, state, ...event }) => typeof id !== 'string' || !isEvent(event));
  if (broken >= 0) throw refuse(`has something other than an event as its event ${broken + 1}.`);
  const workflows = Object.entries(document.workflows).map(([hash, definition]) => {
    const { value, problems } = readWorkflow(JSON.stringify(definition), path);
    if (!value || problems.length) throw refuse(`has an invalid workflow: ${problems[0]?.message ?? ''}`);
    return [hash, buildWorkflow(value)] as const;
  });
  return {
    id: document.task_id,
    events: document.events as unknown as LoggedEvent[],
    workflows: new Map(workflows),
    stored: document.stored,
  };
}

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '../../limits.js';
import { inside } from '../../project/containment.js';
import { LOG_FILE, type Place, RECORD_FILE } from '../../store/filesystem/layout.js';
import { cleanLabels, cleanTitle } from '../engine/creation.js';
import type { Remark } from './conversion.js';
import { readRuby } from './ruby-yaml.js';
import { dig, isMap, listOf, type Loose, mapOf, textOf, textsOf, timeOf, unconvertible } from './values.js';

export interface RubyStep {
  id: string;
  status: 'pending' | 'running' | 'done' | 'skipped';
  reason: string;
  /** SHA-256 of its one output, or of each by its key. */
  shas: unknown;
  /** The copy of its definition that the task was created with. */
  definition: Loose;
}

export interface RubyTask extends Place {
  title: string;
  workflow: string;
  isComposite: boolean;
  parent_id?: string;
  priority: number;
  labels: string[];
  blocked_by: string[];
  variants: Loose;
  created_at: string;
  archived_at?: string;
  abandoned?: { at?: string; reason?: string };
  /** Nothing is left to do in it. */
  isFinished: boolean;
  needsPlanApproval: boolean;
  approvedPlanSha?: string;
  steps: RubyStep[];
}

/** Ruby Owl kept no log. */
export const holdsRubyTask = ({ folder }: Pick<Place, 'folder'>): boolean =>
  existsSync(join(folder, RECORD_FILE)) && !existsSync(join(folder, LOG_FILE));

const isSettled = ({ status }: RubyStep): boolean => status === 'done' || status === 'skipped';

function stepOf(entry: unknown, remark: Remark): RubyStep {
  const { status: given, skip_reason, content_sha, ...definition } = isMap(entry) ? entry : ({ id: entry } as Loose);
  const id = textOf(definition.id);
  if (!id) throw unconvertible('One of its steps has no id.');
  const status = textOf(given) ?? 'pending';
  const step = { id, reason: textOf(skip_reason) ?? 'Skipped in Ruby Owl.', shas: content_sha, definition };
  if (status === 'pending' || status === 'running' || status === 'done' || status === 'skipped')
    return { ...step, status };
  if (status !== 'blocked' && status !== 'failed')
    throw unconvertible(`Step ${id} has the unknown status "${status}".`);
  remark(`Step ${id} was ${status}, and can be started again.`);
  return { ...step, status: 'pending' };
}

function titleOf(value: unknown, id: string, remark: Remark): string {
  const whole = (textOf(value) ?? '').replace(/\p{Cc}/gu, ' ').trim() || id;
  if (whole.length > limits.titleLength) remark(`Its title was cut to ${limits.titleLength} characters.`);
  return cleanTitle(whole.slice(0, limits.titleLength));
}

/** Reads a task.yaml of any version. `archivedOn` is the date in its folder's name, if it lies in the archive. */
export function readRubyTask(place: Place, archivedOn: string | undefined, remark: Remark): RubyTask {
  const { id, folder } = place;
  const path = inside(folder, RECORD_FILE);
  const task = readRuby(path)?.value ?? {};
  if (task.snapshot) throw unconvertible(`It is not Ruby Owl's, and its ${LOG_FILE} is missing.`);
  if (task.id !== id) throw unconvertible(`${path} does not have the id ${id}.`);
  const workflow = textOf(dig(task, 'workflow', 'key') ?? task.workflow);
  if (!workflow || !Array.isArray(task.steps)) throw unconvertible(`${path} lacks its workflow or its steps.`);

  const status = textOf(task.status) ?? 'open';
  const steps = listOf(task.steps).map((step) => stepOf(step, remark));
  const isArchived = archivedOn !== undefined || status === 'archived';
  const unsettled = steps.filter((step) => !isSettled(step));
  if (status === 'done' && unsettled.length) {
    remark(
      `It was set to done by hand, so these steps count as skipped: ${unsettled.map((step) => step.id).join(', ')}.`,
    );
    for (const step of unsettled) Object.assign(step, { status: 'skipped', reason: 'The task was set to done.' });
  }
  // Ruby Owl moved the folder with one command and completed the step with another.
  for (const step of steps) if (isArchived && step.id === 'archive' && !isSettled(step)) step.status = 'done';

  const isHeld = status === 'blocked' || status === 'on_hold';
  if (isHeld) remark(`There is no status ${status}. It is open with that label, and owl next may choose it.`);
  const created_at = timeOf(task.created_at) ?? statSync(path).mtime.toISOString();
  if (!timeOf(task.created_at)) remark("It has no readable date of creation, and was given its file's.");
  const isAbandoned = status === 'abandoned' || (isArchived && timeOf(task.abandoned_at) !== undefined);
  const approval = mapOf(task.plan_approval);
  return {
    ...place,
    title: titleOf(task.title, id, remark),
    workflow,
    isComposite: task.kind === 'composite_task',
    parent_id: textOf(task.parent_id),
    priority: Number.isSafeInteger(Number(task.priority)) ? Number(task.priority) : 0,
    labels: cleanLabels([...textsOf(task.labels), ...(isHeld ? [status] : [])]),
    blocked_by: textsOf(task.blocked_by),
    variants: mapOf(task.step_variants),
    created_at,
    archived_at: isArchived ? (timeOf(task.archived_at) ?? timeOf(archivedOn) ?? created_at) : undefined,
    abandoned: isAbandoned ? { at: timeOf(task.abandoned_at), reason: textOf(task.abandon_reason) } : undefined,
    isFinished: isAbandoned || (steps.length > 0 && steps.every(isSettled)),
    needsPlanApproval: task.require_plan_approval === true,
    approvedPlanSha: approval.approved === true ? textOf(approval.plan_sha) : undefined,
    steps,
  };
}

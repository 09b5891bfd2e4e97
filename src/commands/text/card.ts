import type { Card } from '../../machine/card.js';
import type { Performed } from '../../operations/engine/action.js';
import type { Next, StepOutcome } from '../../operations/engine/outcome.js';
import type { Published } from '../../operations/engine/publication.js';
import { bundleText } from './bundle.js';
import { columns, count, lines, paragraphs, section } from './layout.js';

const headlines: Record<Card['kind'], string> = {
  dispatch_step: 'Next',
  dispatch_judge: 'Next, for a judge',
  await_approval: 'Waiting for a person',
  stop_blocked: 'Blocked',
  done: 'Finished',
  no_available_task: 'Nothing to do',
};

export function cardText(card: Card): string {
  const isWork = card.kind.startsWith('dispatch');
  const who =
    isWork && card.session_type ? ` (${card.session_type}, ${card.model ?? `${card.model_tier ?? ''} model`})` : '';
  const target = [card.task_id, card.step_id].filter(Boolean).join(' ');
  const rows = [
    ['Why', card.why],
    ...(card.kind === 'dispatch_step' ? card.gates : []).map((gate) => ['Gate', `${gate.gate} (${gate.class})`]),
    ['Then', isWork ? card.then.join(', ') : ''],
    ['Run', card.command],
  ];
  return (
    section(`${headlines[card.kind]}${target && `: ${target}`}${who}`, columns(rows.filter(([, text]) => text))) || ''
  );
}

export function nextText({ action, bundle, not_started }: Next): string {
  return paragraphs(
    not_started && `The next step was not started. ${not_started.message} Fix: ${not_started.fix}`,
    bundle && bundleText(bundle),
    cardText(action),
  );
}

const publications: Record<Published['action'], string> = {
  created: 'New document',
  replaced: 'Replaced document',
  unchanged: 'Unchanged document',
  skipped_missing_source: 'Not published, since it was not written',
  skipped_step_not_done: 'Not published, since its step is not done',
};

export function performedText({
  results,
  archived_to,
  files,
  left_out,
  commit_sha,
  pushed,
  remote,
  reason,
}: Performed): string {
  return lines(
    results?.map(
      ({ action, artifact, target_path }) =>
        `${publications[action]}: ${action.startsWith('skipped') ? artifact : target_path}`,
    ),
    archived_to && `Archived to ${archived_to}`,
    commit_sha && files && `Committed ${count(files, 'file')} as ${commit_sha.slice(0, 10)}.`,
    left_out?.map((left) => `Left out ${left.path}: ${left.reason}.`),
    pushed ? `Pushed to ${remote ?? ''}.` : reason && `Not pushed. ${reason}`,
  );
}

export const uncheckedText = (unchecked?: string[]) =>
  unchecked && `Unchecked, since the project is not in git: ${unchecked.join(', ')}.`;

export function outcomeText(outcome: StepOutcome & Performed): string {
  const { task_id, step, changed, unchecked, action } = outcome;
  // In a family, the card may be that of another task with the same steps.
  const of = action.task_id && action.task_id !== task_id ? ` of ${task_id}` : '';
  const state = `Step ${step.id}${of} is ${step.status.replace('_', ' ')}${changed ? '' : ', as it was'}.`;
  return paragraphs(lines(state, performedText(outcome), uncheckedText(unchecked)), nextText(outcome));
}

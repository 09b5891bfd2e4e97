import { type Card, stepCards } from '../../machine/card.js';
import { pathOf } from '../engine/artifact-files.js';
import { loadRow, waitsForPerson } from '../engine/choice.js';
import { describeFailure } from '../engine/failure.js';
import { inWorkOrder, kinOf } from '../engine/load.js';
import { circumstancesOf } from '../engine/next-card.js';
import type { Task } from '../engine/task.js';
import { page, pageOf } from '../fields.js';
import { operation } from '../operation.js';

function inboxItem(task: Task, { kind, step_id, why, command }: Card) {
  const step = task.step(step_id ?? '');
  const { failure, doubt, commit } = task.recordOf(step);
  const target = `${task.id} ${step.id}`;
  const status = task.statusOf(step);
  return {
    task_id: task.id,
    title: task.record.title,
    step_id: step.id,
    kind,
    status,
    why,
    since: task.record.last_event.at,
    artifacts: step.creates.map((key) => pathOf(task, key)),
    failure: status === 'stopped' && failure ? describeFailure(task, failure) : undefined,
    findings: doubt?.findings,
    commit_message: commit?.message,
    command,
    alternatives:
      status === 'stopped'
        ? [
            ...(failure?.gate === undefined ? [] : [`owl step waive ${target} --reason <why>`]),
            `owl task abandon ${task.id}`,
          ]
        : [...(commit ? [`owl commit-push ${task.id} --dry-run`] : []), `owl reject ${target} --reason <why>`],
  };
}

export default operation({
  summary: 'List all that waits for a person: approvals, doubtful verdicts and stopped steps.',
  access: 'reads',
  input: page,
  async run(session, input) {
    const kin = await kinOf(session);
    const waiting = kin.rows.filter(({ at }) => Object.values(at).some(waitsForPerson)).sort(inWorkOrder);
    const shown = pageOf(waiting, input);
    const items = [];
    for (const row of shown) {
      const task = await loadRow(session, row, kin);
      if (!task) continue;
      const cards = stepCards(task.id, task.workflow, task.snapshot, await circumstancesOf(task));
      items.push(
        ...cards
          .filter(({ step_id }) => waitsForPerson(task.statusOf(task.step(step_id ?? ''))))
          .map((card) => inboxItem(task, card)),
      );
    }
    const unread = waiting.slice(shown.length).flatMap(({ at }) => Object.values(at).filter(waitsForPerson));
    return { items: pageOf(items, input), total: items.length + unread.length };
  },
});

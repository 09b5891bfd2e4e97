import { type Card, stepCards } from '../../machine/card.js';
import type { Tree } from '../../machine/state.js';
import { decisionsIn, waitsForPerson } from '../../store/rows.js';
import { pathOf } from '../engine/artifact-files.js';
import { describeFailure } from '../engine/failure.js';
import { lengthOf } from '../engine/kin.js';
import { loadRow } from '../engine/load.js';
import { circumstancesOf } from '../engine/next-card.js';
import type { Task } from '../engine/task.js';
import { workdirOf, workingTreeAt } from '../engine/workspace.js';
import { page, pageOf } from '../fields.js';
import { operation } from '../operation.js';
import { coversCode, fingerprintOf } from './seen.js';

/** Each checkout is looked at once, however many tasks wait in it. */
type Trees = Map<string, Tree | undefined>;

async function treeOf({ session, record }: Task, trees: Trees): Promise<Tree | undefined> {
  const workdir = await workdirOf(session, record);
  if (!trees.has(workdir)) trees.set(workdir, await (await workingTreeAt(session, workdir))?.snapshot());
  return trees.get(workdir);
}

async function inboxItem(task: Task, { kind, step_id, why, command }: Card, trees: Trees) {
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
    seen: fingerprintOf(task, step, coversCode(task, step) ? await treeOf(task, trees) : undefined),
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
    const { rows: shown, decisions } = await (await session.store.catalogue()).inbox(lengthOf(input));
    const items = [];
    const trees: Trees = new Map();
    for (const row of shown) {
      const task = await loadRow(session, row);
      if (!task) continue;
      const cards = stepCards(task.id, task.workflow, task.snapshot, await circumstancesOf(task));
      for (const card of cards)
        if (waitsForPerson(task.statusOf(task.step(card.step_id ?? ''))))
          items.push(await inboxItem(task, card, trees));
    }
    const unread = shown.reduce((left, row) => left - decisionsIn(row), decisions);
    return { items: pageOf(items, input), total: items.length + unread };
  },
});

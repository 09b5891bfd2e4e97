import type { Next } from '../../operations/engine/outcome.js';
import type { TreeNode } from '../../operations/family/tree.js';
import type { ResultOf } from '../../operations/operation.js';
import type status from '../../operations/tasks/status.js';
import type { TaskSummary } from '../../store/record.js';
import { cardText, nextText } from './card.js';
import { columns, indent, lines, more, paragraphs, section } from './layout.js';

const words = (name: string) => name.replaceAll('_', ' ');

function standing({ status, at }: TaskSummary): string {
  const [first, ...others] = Object.entries(at);
  return first
    ? `${first[0]}: ${words(first[1])}${others.length ? ` +${others.length}` : ''}`
    : status === 'open'
      ? 'waiting'
      : status;
}

export function taskText(task: TaskSummary): string {
  const facts = [
    task.workflow,
    task.status,
    `${task.progress.done} of ${task.progress.total} steps`,
    task.priority !== 0 && `priority ${task.priority}`,
    task.labels.length > 0 && `labels ${task.labels.join(', ')}`,
    task.parent_id && `child of ${task.parent_id}`,
    task.blocked_by.length > 0 && `after ${task.blocked_by.join(', ')}`,
    task.archived_at && 'archived',
  ];
  return `${task.id}  ${task.title}\n${facts.filter(Boolean).join('; ')}`;
}

export const taskOutcomeText = (result: { task: TaskSummary } & Next): string =>
  paragraphs(taskText(result.task), nextText(result));

export const damagedText = (damaged?: { task_id: string }[]) =>
  damaged && `Damaged: ${damaged.map(({ task_id }) => task_id).join(', ')}. Run: owl doctor`;

export function listText({
  tasks,
  total,
  current,
  damaged,
}: {
  tasks: TaskSummary[];
  total: number;
  current: string | null;
  damaged?: { task_id: string }[];
}): string {
  const rows = tasks.map((task) => [
    task.id === current ? '*' : '',
    task.id,
    `${task.progress.done}/${task.progress.total}`,
    standing(task),
    task.title,
  ]);
  return lines(total ? columns(rows) : 'No tasks.', more(tasks.length, total), damagedText(damaged));
}

export function treeText(nodes: TreeNode[]): string {
  return lines(
    nodes.map((node) => {
      const after = node.status === 'open' && node.blocked_by.length ? `; after ${node.blocked_by.join(', ')}` : '';
      return lines(`${node.id}  ${node.title}  (${standing(node)}${after})`, indent(treeText(node.children)));
    }),
  );
}

type Status = ResultOf<typeof status>;

export function stepsText(steps: Status['steps']): string {
  const remarks = ({ gates = [], attempts, note, optional, status }: (typeof steps)[number]) => [
    ...gates.flatMap(({ gate, result, class: kind }) =>
      result ? [kind === 'mechanical' ? `${gate}: ${result}` : result === 'passed' ? 'judged' : result] : [],
    ),
    attempts && `failed attempts: ${attempts}`,
    note ?? (optional && status !== 'done' && 'optional'),
  ];
  return indent(columns(steps.map((step) => [step.id, words(step.status), remarks(step).filter(Boolean).join('; ')])));
}

export function statusText({ task, steps, children, budget, claim, action }: Status): string {
  return paragraphs(
    lines(
      taskText(task),
      claim && `Claimed by ${claim.by} until ${claim.expires_at}`,
      budget &&
        `Spent: ${budget.spent.attempts} of ${budget.limit.attempts ?? 'unlimited'} attempts, ${budget.spent.minutes} of ${budget.limit.minutes ?? 'unlimited'} minutes`,
    ),
    stepsText(steps),
    section(
      'Children',
      columns(
        children.map((child) => [
          child.id,
          child.status,
          `${child.progress.done}/${child.progress.total}`,
          child.title,
        ]),
      ),
    ),
    cardText(action),
  );
}

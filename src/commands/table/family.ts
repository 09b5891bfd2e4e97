import { command } from '../command.js';
import { cardText } from '../text/card.js';
import { columns, lines, more, paragraphs } from '../text/layout.js';
import { damagedText, taskText, treeText } from '../text/tasks.js';

export const familyCommands = {
  'task child create': command(() => import('../../operations/family/create-child.js'), {
    args: ['parent'],
    examples: [
      'owl task child create --parent TASK-7K2M9Q --from decomposition',
      'owl task child create --parent TASK-7K2M9Q --title "Scope queries by tenant" --worktree',
    ],
    text: (result) =>
      paragraphs(
        ('tasks' in result ? result.tasks : [result.task]).map(
          (task) => task && lines(taskText(task), task.worktree && `Branch ${task.branch ?? ''}, in ${task.worktree}`),
        ),
        cardText(result.action),
      ),
  }),
  'task tree': command(() => import('../../operations/family/tree.js'), {
    args: ['task'],
    examples: ['owl task tree', 'owl task tree TASK-7K2M9Q --json'],
    text: ({ tasks, total, damaged }) =>
      lines(treeText(tasks) || 'No tasks.', more(tasks.length, total), damagedText(damaged)),
  }),
  'task aggregate-status': command(() => import('../../operations/family/aggregate-status.js'), {
    args: ['task'],
    examples: ['owl task aggregate-status TASK-7K2M9Q --json'],
    text: ({ task_id, aggregate, by_child }) =>
      lines(
        `${task_id}: ${aggregate}`,
        columns(by_child.map(({ id, state, title }) => [id, state.replace('_', ' '), title])),
      ),
  }),
  'task dep add': command(() => import('../../operations/family/add-dependency.js'), {
    args: ['task', 'on'],
    examples: ['owl task dep add TASK-7K2M9Q --on TASK-3FHX8B'],
    text: ({ task }) => taskText(task),
  }),
  'task dep rm': command(() => import('../../operations/family/remove-dependency.js'), {
    args: ['task', 'on'],
    examples: ['owl task dep rm TASK-7K2M9Q --on TASK-3FHX8B'],
    text: ({ task }) => taskText(task),
  }),
  'task claim': command(() => import('../../operations/family/claim.js'), {
    args: ['task'],
    examples: ['owl task claim --next --json', 'owl task claim TASK-7K2M9Q --ttl 1800'],
    text: ({ task_id, token, expires_at, action }) =>
      paragraphs(
        `Claimed ${task_id} until ${expires_at}. Work on it with:\n  export OWL_TOKEN=${token}`,
        cardText(action),
      ),
  }),
  'task release': command(() => import('../../operations/family/release.js'), {
    args: ['task'],
    examples: ['owl task release TASK-7K2M9Q --token "$OWL_TOKEN"'],
    text: ({ task_id, released }) => (released ? `Released ${task_id}.` : `${task_id} was not claimed.`),
  }),
  promote: command(() => import('../../operations/family/promote.js'), {
    args: ['task'],
    examples: ['owl promote TASK-3FHX8B'],
    text: ({ branch, onto, worktree_kept, action }) =>
      paragraphs(
        lines(`${branch} is merged into ${onto}.`, worktree_kept && `Its worktree stays. ${worktree_kept}`),
        cardText(action),
      ),
  }),
};

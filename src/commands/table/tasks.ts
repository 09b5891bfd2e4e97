import { stringify } from 'yaml';
import { command } from '../command.js';
import { nextText } from '../text/card.js';
import { columns, count, lines, more, paragraphs } from '../text/layout.js';
import { listText, statusText, taskOutcomeText, taskText } from '../text/tasks.js';

export const taskCommands = {
  'task create': command(() => import('../../operations/tasks/create.js'), {
    args: ['title'],
    examples: [
      'owl task create "Add per-user rate limiting" --start',
      'owl task create --workflow feature --title "Fix 502 on /reports" --variant brief=root_cause --json',
    ],
    text: taskOutcomeText,
  }),
  'task list': command(() => import('../../operations/tasks/list.js'), {
    examples: ['owl task list', 'owl task list --label api --ready --json'],
    text: listText,
  }),
  'task use': command(() => import('../../operations/tasks/use.js'), {
    args: ['task'],
    examples: ['owl task use TASK-7K2M9Q', 'owl task use 7k'],
    text: taskOutcomeText,
  }),
  'task current': command(() => import('../../operations/tasks/current.js'), {
    examples: ['owl task current'],
    text: ({ task }) => taskText(task),
  }),
  'task inspect': command(() => import('../../operations/tasks/inspect.js'), {
    args: ['task'],
    examples: ['owl task inspect TASK-7K2M9Q --json'],
    text: ({ task }) => stringify(task),
  }),
  'task ready-steps': command(() => import('../../operations/tasks/ready-steps.js'), {
    args: ['task'],
    examples: ['owl task ready-steps TASK-7K2M9Q --json'],
    text: ({ ready, running }) =>
      columns([...running, ...ready].map((step) => [step.id, step.status, step.session_type, step.title])) ||
      'No step is ready. See: owl next',
  }),
  'task update': command(() => import('../../operations/tasks/update.js'), {
    args: ['task'],
    examples: [
      'owl task update --title "Limit requests per user"',
      'owl task update TASK-7K2M9Q --priority 2 --label api',
    ],
    text: ({ task }) => taskText(task),
  }),
  'task abandon': command(() => import('../../operations/tasks/abandon.js'), {
    args: ['task'],
    examples: ['owl task abandon TASK-7K2M9Q --reason "No longer wanted"'],
    text: ({ task }) => taskText(task),
  }),
  'task reopen': command(() => import('../../operations/tasks/reopen.js'), {
    args: ['task'],
    examples: ['owl task reopen TASK-7K2M9Q'],
    text: taskOutcomeText,
  }),
  'task index rebuild': command(() => import('../../operations/tasks/rebuild-index.js'), {
    examples: ['owl task index rebuild'],
    text: ({ total, errors }) =>
      lines(
        `Indexed ${count(total, 'task')}.`,
        errors.map(({ message }) => message),
      ),
  }),
  status: command(() => import('../../operations/tasks/status.js'), {
    args: ['task'],
    examples: ['owl status', 'owl status TASK-7K2M9Q --json'],
    text: statusText,
  }),
  next: command(() => import('../../operations/tasks/next.js'), {
    args: ['task'],
    examples: ['owl next', 'owl next TASK-7K2M9Q --start --json', 'owl next --context-left 35'],
    text: ({ context, ...next }) =>
      paragraphs(nextText(next), context && `Context: ${context.left}% left, ${context.bracket}. ${context.advice}`),
  }),
  log: command(() => import('../../operations/tasks/log.js'), {
    args: ['task'],
    examples: ['owl log', 'owl log TASK-7K2M9Q --all --json'],
    text({ events, total }) {
      const rows = events.map((event) => {
        const runs =
          'commands' in event
            ? Object.values(event.commands ?? {}).map(
                ({ argv, exit_code, ending }) =>
                  `${argv.join(' ')}: ${ending === 'exited' ? `exit ${String(exit_code)}` : ending}`,
              )
            : [];
        const fields = Object.values(('artifacts' in event && event.artifacts) || {}).flatMap((facts) =>
          Object.entries(facts.fields ?? {}).map((pair) => pair.join(': ')),
        );
        const remarks = [
          event.voided && 'void',
          'title' in event && event.title,
          'verdict' in event && event.verdict,
          'reason' in event && event.reason,
          ...fields,
          ...runs,
        ];
        return [
          event.seq,
          event.at.slice(0, 19),
          event.by,
          event.type,
          'step' in event ? event.step : '',
          remarks.filter(Boolean).join('; ').replace(/\s+/g, ' '),
        ];
      });
      return lines(columns(rows), more(events.length, total));
    },
  }),
};

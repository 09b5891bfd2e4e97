import { command } from '../command.js';
import { cardText } from '../text/card.js';
import { columns, count, indent, lines, paragraphs, section } from '../text/layout.js';
import { stepsText } from '../text/tasks.js';

const shown = (value: unknown) => {
  const text = typeof value === 'string' ? value : value === null ? 'none' : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
};

export const historyCommands = {
  replay: command(() => import('../../operations/history/replay.js'), {
    args: ['task'],
    examples: [
      'owl replay TASK-7K2M9Q --to 12 --why review_code',
      'owl replay --diff',
      'owl replay --all',
      'owl replay TASK-7K2M9Q --export bug.json',
      'owl replay --from bug.json',
    ],
    text(result) {
      if (!('task_id' in result))
        return `Verified ${count(result.total, 'task')}: each log leads to its stored snapshot.`;
      const { task_id, title, seq, total, status, steps, events, why, verified, exported } = result;
      const changes = events?.map(({ seq: number, at, by, type, step, ignored, changes: changed }) => {
        const rows = changed.map(
          ({ path, from, to }) =>
            `${path.replace(/^value\.(steps\.)?|^context\./, '')}: ${shown(from)} -> ${shown(to)}`,
        );
        return lines(
          `${number}  ${type}${step ? ` ${step}` : ''}  (${by}, ${at.slice(0, 19)})`,
          indent(lines(ignored, rows)),
        );
      });
      return paragraphs(
        lines(changes),
        `${task_id}  ${title}\nAfter event ${seq} of ${total}, the task is ${status}.`,
        stepsText(steps),
        why && section(`Step ${why.step} is ${why.status?.replace('_', ' ') ?? ''}`, lines(why.reasons)),
        verified && 'The log leads to the stored snapshot.',
        exported && `Wrote ${exported}`,
      );
    },
  }),
  'task migrate': command(() => import('../../operations/history/migrate.js'), {
    args: ['task'],
    examples: ['owl task migrate --dry-run', 'owl task migrate TASK-7K2M9Q --map review_code=review'],
    text: ({ task_id, dry_run, steps, losses, not_run, action }) =>
      steps.length === 0
        ? `${task_id} is on the present workflow already.`
        : paragraphs(
            section(
              dry_run ? 'Nothing was changed. The steps would be:' : `${task_id} is migrated.`,
              columns(
                steps.map(({ id, was, status }) => [id, status, was === status ? '' : was ? `was ${was}` : 'new']),
              ),
            ),
            lines(
              losses.map(({ message }) => message),
              not_run.map(
                ({ step, gate }) =>
                  `Step ${step} was done without its new gate "${gate}". To run it: owl step reopen ${task_id} ${step}`,
              ),
            ),
            !dry_run && cardText(action),
          ),
  }),
};

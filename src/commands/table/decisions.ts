import { command } from '../command.js';
import { failureText } from '../text/bundle.js';
import { outcomeText } from '../text/card.js';
import { lines, more, paragraphs, section } from '../text/layout.js';

export const decisionCommands = {
  inbox: command(() => import('../../operations/decisions/inbox.js'), {
    examples: ['owl inbox'],
    text: ({ items, total }) =>
      paragraphs(
        items.map(
          ({
            task_id,
            title,
            step_id,
            why,
            artifacts,
            failure,
            findings,
            commit_message,
            command: decision,
            alternatives,
          }) =>
            section(
              `${task_id} ${step_id}: ${title}`,
              lines(
                why,
                failureText({ ...failure, message: '', findings: failure?.findings ?? findings, artifacts }),
                commit_message && `Message: ${commit_message}`,
                `Run: ${decision ?? ''}`,
                alternatives.map((other) => ` or: ${other}`),
              ),
            ),
        ),
        total === 0 && 'Nothing waits for a person.',
        more(items.length, total),
      ),
  }),
  approve: command(() => import('../../operations/decisions/approve.js'), {
    args: ['task', 'step'],
    examples: ['owl approve TASK-7K2M9Q brief'],
    text: outcomeText,
  }),
  reject: command(() => import('../../operations/decisions/reject.js'), {
    args: ['task', 'step'],
    examples: ['owl reject TASK-7K2M9Q brief --reason "Limits are per organisation, not per user"'],
    text: outcomeText,
  }),
  'step waive': command(() => import('../../operations/decisions/waive.js'), {
    args: ['task', 'step'],
    examples: ['owl step waive TASK-7K2M9Q implement --reason "That test also fails on main"'],
    text: outcomeText,
  }),
  'step retry': command(() => import('../../operations/decisions/retry.js'), {
    args: ['task', 'step'],
    examples: ['owl step retry TASK-7K2M9Q implement'],
    text: outcomeText,
  }),
  'step accept': command(() => import('../../operations/decisions/accept.js'), {
    args: ['task', 'step'],
    examples: ['owl step accept TASK-7K2M9Q brief'],
    text: outcomeText,
  }),
  board: command(() => import('../../board/serve.js'), {
    examples: ['owl board', 'owl board --port 4600 --no-open --json'],
    text: ({ url }) => `The board is at ${url}\nPress Ctrl-C to stop it.`,
  }),
};

import { isatty } from 'node:tty';
import { command } from '../command.js';
import { cardText } from '../text/card.js';
import { count, lines, paragraphs } from '../text/layout.js';
import { dollars, turnText, workerText } from '../text/run.js';

export const runCommands = {
  run: command(() => import('../run.js'), {
    args: ['task'],
    examples: [
      'owl run --agent claude --max-usd 5',
      'owl run TASK-7K2M9Q --agent codex --parallel 3 --max-minutes 90 --json',
      'owl run --watch --agent claude --label backend --max-usd 500',
    ],
    text: ({ turns, spent, action, worker }) =>
      paragraphs(
        lines(
          // A terminal, and a worker's log, has shown each turn as it ended.
          worker ? workerText(worker) : isatty(1) && isatty(2) ? [] : turns.map(turnText),
          [count(spent.attempts, 'agent'), `${spent.minutes} min`, dollars(spent.usd)].filter(Boolean).join(', '),
        ),
        action && cardText(action),
      ),
  }),
};

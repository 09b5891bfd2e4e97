import { isatty } from 'node:tty';
import { command } from '../command.js';
import { cardText } from '../text/card.js';
import { count, lines, paragraphs } from '../text/layout.js';
import { dollars, turnText } from '../text/run.js';

export const runCommands = {
  run: command(() => import('../run.js'), {
    args: ['task'],
    examples: [
      'owl run --agent claude --max-usd 5',
      'owl run TASK-7K2M9Q --agent codex --parallel 3 --max-minutes 90 --json',
    ],
    text: ({ turns, spent, action }) =>
      paragraphs(
        lines(
          // A terminal has shown each turn as it ended.
          isatty(1) && isatty(2) ? [] : turns.map(turnText),
          [count(spent.attempts, 'agent'), `${spent.minutes} min`, dollars(spent.usd)].filter(Boolean).join(', '),
        ),
        cardText(action),
      ),
  }),
};

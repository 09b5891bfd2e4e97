import { command } from '../command.js';

export const boardCommands = {
  board: command(() => import('../../board/serve.js'), {
    examples: ['owl board', 'owl board --port 4600 --no-open --json'],
    text: ({ url }) => `The board is at ${url}\nPress Ctrl-C to stop it.`,
  }),
};

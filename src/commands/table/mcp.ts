import { command } from '../command.js';

export const mcpCommands = {
  mcp: command(() => import('../../mcp/serve.js'), {
    examples: ['owl mcp', 'owl mcp --root ~/code/shop'],
    text: () => '',
  }),
};

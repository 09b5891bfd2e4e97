import { operation } from '../operations/operation.js';

export default operation({
  summary: 'Serve Owl to an agent as MCP tools, over stdin and stdout.',
  description: 'A host starts it. It runs until its stdin closes.',
  access: 'writes',
  input: {},
  async run({ options: { cwd, root, token, env } }) {
    const { serve } = await import('./server.js');
    await serve({ cwd, root, token, env, via: 'mcp' });
    // A result would be printed among the protocol's messages. The process ends once stdin and the last call have.
    return new Promise<never>(() => undefined);
  },
});

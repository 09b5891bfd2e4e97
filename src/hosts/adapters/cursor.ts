import { hookLine, type Host, MCP_SERVER, SHARED_SKILLS } from '../host.js';

const preTool = hookLine('pre-tool', 'cursor');

const env = { OWL_DATABASE_URL: '${env:OWL_DATABASE_URL}' };

const decision = (permission: 'deny' | 'ask') => (message: string) => ({
  permission,
  user_message: message,
  agent_message: message,
});

export const cursor: Host = {
  name: 'cursor',
  title: 'Cursor',
  markers: ['CURSOR_AGENT'],
  skills: SHARED_SKILLS,
  settings: [
    { path: '.cursor/mcp.json', entries: [{ key: ['mcpServers', 'owl'], value: { ...MCP_SERVER, env } }] },
    {
      path: '.cursor/hooks.json',
      start: { version: 1 },
      entries: [
        { list: ['hooks', 'sessionStart'], value: { command: hookLine('session-start', 'cursor') } },
        { list: ['hooks', 'preToolUse'], value: { command: preTool, matcher: 'Write|Delete' } },
        { list: ['hooks', 'beforeShellExecution'], value: { command: preTool, matcher: 'owl' } },
      ],
    },
  ],
  replies: { context: (additional_context) => ({ additional_context }), deny: decision('deny'), ask: decision('ask') },
};

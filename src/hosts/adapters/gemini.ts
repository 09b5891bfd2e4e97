import { hookLine, type Host, MCP_SERVER, nestedHook, SHARED_SKILLS, wrappedContext } from '../host.js';

const TIMEOUT_MS = 10_000;

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  markers: ['GEMINI_CLI'],
  skills: SHARED_SKILLS,
  commands: { project: '.gemini/commands', global: '.gemini/commands', format: 'toml' },
  settings: [
    {
      path: '.gemini/settings.json',
      entries: [
        { key: ['mcpServers', 'owl'], value: MCP_SERVER },
        nestedHook('SessionStart', hookLine('session-start', 'gemini'), TIMEOUT_MS),
        nestedHook('BeforeTool', hookLine('pre-tool', 'gemini'), TIMEOUT_MS, 'write_file|replace'),
      ],
    },
  ],
  replies: { context: wrappedContext, deny: (reason) => ({ decision: 'deny', reason }) },
  note: 'Trust the folder. Until then its MCP server and hooks are skipped.',
};

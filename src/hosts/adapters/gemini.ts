import { hookLine, type Host, MCP_SERVER, nestedHook, SHARED_SKILLS, wrappedContext } from '../host.js';
import { SERVER_VARIABLES } from './variables.js';

const TIMEOUT_MS = 10_000;

/** Gemini keeps from a server what looks like a secret, and in GitHub Actions all that is not named. */
const env = Object.fromEntries(SERVER_VARIABLES.map((name) => [name, `$${name}`]));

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
        { key: ['mcpServers', 'owl'], value: { ...MCP_SERVER, env } },
        nestedHook('SessionStart', hookLine('session-start', 'gemini'), TIMEOUT_MS),
        nestedHook('BeforeTool', hookLine('pre-tool', 'gemini'), TIMEOUT_MS, 'write_file|replace'),
      ],
    },
  ],
  replies: { context: wrappedContext, deny: (reason) => ({ decision: 'deny', reason }) },
  note: 'Trust the folder. Until then its MCP server and hooks are skipped.',
};

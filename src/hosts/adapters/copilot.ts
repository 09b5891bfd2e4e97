import {
  type HOOK_EVENTS,
  hookLine,
  type Host,
  MCP_SERVER,
  SHARED_SKILLS,
  wrappedContext,
  wrappedDecision,
} from '../host.js';

const hook = (event: (typeof HOOK_EVENTS)[number]) => [
  {
    type: 'command',
    bash: hookLine(event, 'copilot'),
    powershell: `try { owl hook ${event} --host copilot } catch {}; exit 0`,
    timeoutSec: 10,
  },
];

// The CLI reads a reply's top level, and VS Code the wrapped form.
const decision = (permissionDecision: 'deny' | 'ask') => (permissionDecisionReason: string) => ({
  permissionDecision,
  permissionDecisionReason,
  ...wrappedDecision(permissionDecision, permissionDecisionReason),
});

export const copilot: Host = {
  name: 'copilot',
  title: 'GitHub Copilot',
  markers: ['COPILOT_CLI', 'COPILOT_AGENT_SESSION_ID', 'COPILOT_AGENT'],
  skills: SHARED_SKILLS,
  settings: [
    { path: '.mcp.json', entries: [{ key: ['mcpServers', 'owl'], value: MCP_SERVER }] },
    { path: '.vscode/mcp.json', entries: [{ key: ['servers', 'owl'], value: { type: 'stdio', ...MCP_SERVER } }] },
  ],
  files: () => ({
    '.github/hooks/owl.json': `${JSON.stringify({ version: 1, hooks: { sessionStart: hook('session-start'), preToolUse: hook('pre-tool') } }, null, 2)}\n`,
  }),
  replies: {
    context: (additionalContext) => ({ additionalContext, ...wrappedContext(additionalContext) }),
    deny: decision('deny'),
    ask: decision('ask'),
  },
  note: 'Trust the folder. Until then its MCP server and hooks are skipped.',
};

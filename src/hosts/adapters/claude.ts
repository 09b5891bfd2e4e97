import {
  decisionGlobs,
  hookLine,
  type Host,
  MCP_SERVER,
  nestedHook,
  wrappedContext,
  wrappedDecision,
} from '../host.js';

export const claude: Host = {
  name: 'claude',
  title: 'Claude Code',
  // Other hosts set CLAUDE_PROJECT_DIR too.
  markers: ['CLAUDECODE'],
  skills: { project: '.claude/skills', global: '.claude/skills' },
  commands: { project: '.claude/commands', global: '.claude/commands', format: 'markdown-with-hint' },
  settings: [
    { path: '.mcp.json', entries: [{ key: ['mcpServers', 'owl'], value: MCP_SERVER }] },
    {
      path: '.claude/settings.json',
      personal: '.claude/settings.local.json',
      entries: [
        nestedHook('SessionStart', hookLine('session-start', 'claude'), 10),
        nestedHook('PreToolUse', hookLine('pre-tool', 'claude'), 10, 'Edit|Write|MultiEdit'),
        ...decisionGlobs().map((glob) => ({ list: ['permissions', 'ask'], value: `Bash(${glob})` })),
      ],
    },
  ],
  replies: { context: wrappedContext, deny: (reason) => wrappedDecision('deny', reason) },
};

import {
  DECISIONS,
  hookLine,
  type Host,
  MCP_SERVER,
  nestedHook,
  SHARED_SKILLS,
  wrappedContext,
  wrappedDecision,
} from '../host.js';
import { SERVER_VARIABLES } from './variables.js';

/** Codex gives a server only the variables that are named. */
const env_vars = SERVER_VARIABLES;

/** A rule matches only the start of a command, so Codex asks with or without the flag. */
const rule = ({ command }: { command: string }) =>
  `prefix_rule(pattern = ${JSON.stringify(['owl', ...command.split(' ')])}, decision = "prompt")\n`;

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  markers: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],
  skills: SHARED_SKILLS,
  settings: [
    { path: '.codex/config.toml', entries: [{ key: ['mcp_servers', 'owl'], value: { ...MCP_SERVER, env_vars } }] },
    {
      path: '.codex/hooks.json',
      entries: [
        nestedHook('SessionStart', hookLine('session-start', 'codex'), 10),
        nestedHook('PreToolUse', hookLine('pre-tool', 'codex'), 10, 'apply_patch|Edit|Write'),
      ],
    },
  ],
  files: () => ({ '.codex/rules/owl.rules': `# These are a person's decisions.\n${DECISIONS.map(rule).join('')}` }),
  replies: { context: wrappedContext, deny: (reason) => wrappedDecision('deny', reason) },
  note: "Trust the project, and review Owl's hooks with /hooks. Until then they are skipped.",
};

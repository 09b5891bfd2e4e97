import { readFileSync } from 'node:fs';
import { shippedPath } from '../../installation.js';
import { decisionGlobs, type Host, MCP_SERVER } from '../host.js';

export const opencode: Host = {
  name: 'opencode',
  title: 'OpenCode',
  markers: ['OPENCODE'],
  skills: { project: '.opencode/skills', global: '.config/opencode/skills' },
  commands: { project: '.opencode/commands', global: '.config/opencode/commands', format: 'markdown' },
  settings: [
    {
      path: 'opencode.json',
      or: 'opencode.jsonc',
      // OpenCode writes this into a file that lacks it.
      start: { $schema: 'https://opencode.ai/config.json' },
      entries: [
        { key: ['mcp', 'owl'], value: { type: 'local', command: [MCP_SERVER.command, ...MCP_SERVER.args] } },
        ...decisionGlobs().map((glob) => ({ key: ['permission', 'bash', glob], value: 'ask' })),
      ],
    },
  ],
  files: () => ({ '.opencode/plugins/owl.js': readFileSync(shippedPath('seeds/hosts/opencode-plugin.js'), 'utf8') }),
  replies: { context: (context) => ({ context }), deny: (deny) => ({ deny }) },
};

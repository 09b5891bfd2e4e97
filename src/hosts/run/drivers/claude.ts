import { type Driver, flag } from './driver.js';

interface Event {
  type?: string;
  subtype?: string;
  message?: { content?: { name?: string }[] };
  result?: string;
  errors?: string[];
  is_error?: boolean;
  total_cost_usd?: number;
}

export const claude: Driver<Event> = {
  reportsCost: true,
  command: ({ readOnly, model, args, folders, maxUsd }) => ({
    argv: [
      ...['claude', '-p', '--output-format', 'stream-json', '--verbose', '--max-budget-usd', maxUsd.toFixed(4)],
      ...flag('--model', model),
      ...flag('--add-dir', ...folders),
      // --tools leaves the tools of MCP servers in place, so a reader gets no server.
      ...(readOnly
        ? [...args, '--tools', 'Read,Grep,Glob', '--strict-mcp-config']
        : ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash(owl *),mcp__owl,Skill', ...args]),
    ],
  }),
  hear({ type, subtype, message, result, errors, is_error, total_cost_usd }, report) {
    if (type === 'assistant') report.doing = message?.content?.at(-1)?.name;
    if (type !== 'result') return;
    report.text = result ?? '';
    report.usd = total_cost_usd ?? 0;
    if (subtype === 'error_max_budget_usd') report.limit = 'cost';
    else if (subtype === 'error_max_turns') report.limit = 'turns';
    // The subtype of an API error is "success".
    else if (is_error) report.error = result ?? errors?.join('\n') ?? subtype;
  },
};

import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Driver, flag } from './driver.js';

interface Event {
  type?: string;
  part?: { text?: string; tool?: string; cost?: number };
  error?: { name?: string; data?: { message?: string } };
}

const READER = 'owl-reader';

/** An agent's own rules outweigh all others in the user's config. `*_*` is every MCP tool. */
const NO_WRITING = { edit: 'deny', bash: 'deny', task: 'deny', '*_*': 'deny' };

export const opencode: Driver<Event> = {
  reportsCost: true,
  command({ readOnly, model, args, folders, env }) {
    const own = (parse(env.OPENCODE_CONFIG_CONTENT ?? '') ?? {}) as Partial<Record<string, object>>;
    const outside = { external_directory: Object.fromEntries(folders.map((folder) => [join(folder, '*'), 'allow'])) };
    const config = {
      ...own,
      // Otherwise the first tool that it would have to ask about ends the agent.
      experimental: { continue_loop_on_deny: true, ...own.experimental },
      ...(readOnly
        ? { agent: { ...own.agent, [READER]: { mode: 'primary', permission: { ...NO_WRITING, ...outside } } } }
        : folders.length > 0 && { permission: { ...outside, ...own.permission } }),
    };
    const others = args.filter((arg, at) => !/^--agent(=|$)/.test(arg) && args[at - 1] !== '--agent');
    return {
      argv: [
        ...['opencode', 'run', '--format', 'json', '--title', 'owl run'],
        ...flag('--model', model),
        ...(readOnly ? [...others, '--agent', READER] : args),
      ],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    };
  },
  hear({ type, part, error }, report) {
    if (type === 'text') report.text = part?.text ?? '';
    if (type === 'tool_use') report.doing = part?.tool;
    if (type === 'step_finish') report.usd += part?.cost ?? 0;
    if (type === 'error') report.error = error?.data?.message ?? error?.name ?? type;
  },
};

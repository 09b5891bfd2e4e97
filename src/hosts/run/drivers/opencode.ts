import { join } from 'node:path';
import { type Driver, flag } from './driver.js';

interface Event {
  type?: string;
  part?: { text?: string; tool?: string; cost?: number };
  error?: { name?: string; data?: { message?: string } };
}

export const opencode: Driver<Event> = {
  reportsCost: true,
  command({ readOnly, model, args, folders, env }) {
    const own = JSON.parse(env.OPENCODE_PERMISSION || '{}') as object;
    const outside = Object.fromEntries(folders.map((folder) => [join(folder, '*'), 'allow']));
    const permission = {
      ...(folders.length > 0 && { external_directory: outside }),
      ...own,
      // MCP tools are named <server>_<tool>.
      ...(readOnly && { edit: 'deny', bash: 'deny', task: 'deny', '*_*': 'deny' }),
    };
    return {
      argv: ['opencode', 'run', '--format', 'json', '--title', 'owl run', ...flag('--model', model), ...args],
      env: { OPENCODE_PERMISSION: JSON.stringify(permission) },
    };
  },
  hear({ type, part, error }, report) {
    if (type === 'text') report.text = part?.text ?? '';
    if (type === 'tool_use') report.doing = part?.tool;
    if (type === 'step_finish') report.usd += part?.cost ?? 0;
    if (type === 'error') report.error = error?.data?.message ?? error?.name ?? type;
  },
};

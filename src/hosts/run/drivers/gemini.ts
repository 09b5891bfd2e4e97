import { homedir } from 'node:os';
import { join } from 'node:path';
import { shippedPath } from '../../../installation.js';
import { type Driver, flag } from './driver.js';

interface Event {
  type?: string;
  role?: string;
  content?: string;
  tool_name?: string;
  status?: string;
  error?: { message?: string };
}

const SETS_MODE = /^(-y$|--yolo$|--approval-mode(=|$))/;

export const gemini: Driver<Event> = {
  reportsCost: false,
  command: ({ readOnly, model, args, folders, env }) => ({
    argv: [
      ...['gemini', '--output-format', 'stream-json'],
      ...flag('--model', model),
      ...flag('--include-directories', ...folders),
      // --policy takes the place of the user's own policies, so they are named too.
      ...flag(
        '--policy',
        join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini', 'policies'),
        shippedPath(`seeds/run/gemini-${readOnly ? 'reader' : 'builder'}.toml`),
      ),
      ...(readOnly || args.some((arg) => SETS_MODE.test(arg)) ? [] : ['--approval-mode', 'auto_edit']),
      ...args,
    ],
  }),
  hear({ type, role, content, tool_name, status, error }, report) {
    if (type === 'message' && role === 'assistant') report.text += content ?? '';
    if (type === 'tool_use') Object.assign(report, { text: '', doing: tool_name });
    if (type === 'result' && status === 'error') report.error = error?.message ?? status;
  },
};

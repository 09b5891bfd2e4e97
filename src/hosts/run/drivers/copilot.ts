import { type Driver, flag } from './driver.js';

interface Event {
  type?: string;
  data?: { content?: string; toolName?: string; message?: string };
}

export const copilot: Driver<Event> = {
  reportsCost: false,
  command: ({ readOnly, model, args, folders }) => ({
    argv: [
      ...['copilot', '--output-format', 'json'],
      ...flag('--model', model),
      ...flag('--add-dir', ...folders),
      ...args,
      ...(readOnly ? ['--available-tools', 'view,grep,glob'] : flag('--allow-tool', 'write', 'shell(owl:*)', 'owl')),
    ],
  }),
  hear({ type, data }, report) {
    if (type === 'assistant.message' && data?.content) report.text = data.content;
    if (type === 'tool.execution_start') report.doing = data?.toolName;
    if (type === 'session.error') report.error = data?.message ?? type;
  },
};

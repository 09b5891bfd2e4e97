import { type Driver, flag } from './driver.js';

interface Event {
  type?: string;
  item?: { type?: string; text?: string; command?: string; tool?: string };
  error?: { message?: string };
}

const SETS_SANDBOX = /^(-s|--sandbox(=|$)|--approve-for-me$|--yolo$|--dangerously-bypass-approvals-and-sandbox$)/;
const TAKES_MODE = /^(-s|--sandbox)$/;

/** What the user allows a builder is not for a reader. */
const withoutSandbox = (args: string[]) =>
  args.filter((arg, at) => !SETS_SANDBOX.test(arg) && !TAKES_MODE.test(args[at - 1] ?? ''));

export const codex: Driver<Event> = {
  reportsCost: false,
  command: ({ readOnly, model, args, folders }) => ({
    argv: [
      // A login shell sets PATH anew, and so loses `owl`.
      ...['codex', 'exec', '--json', '--config', 'allow_login_shell=false'],
      ...flag('--model', model),
      ...(readOnly
        ? [...withoutSandbox(args), '--config', 'approval_policy=never', '--sandbox', 'read-only']
        : [
            ...flag('--add-dir', ...folders),
            ...(args.some((arg) => SETS_SANDBOX.test(arg)) ? args : [...args, '--sandbox', 'workspace-write']),
          ]),
      '-',
    ],
  }),
  hear({ type, item, error }, report) {
    if (type === 'item.started') report.doing = item?.command ?? item?.tool;
    if (type === 'item.completed' && item?.type === 'agent_message') report.text = item.text ?? '';
    // Items of the type "error" appear in good runs too.
    if (type === 'turn.failed') report.error = error?.message ?? type;
  },
};

import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { invoke, operation } from '../operations/operation.js';
import type { Session } from '../operations/session.js';
import { findRoot } from '../project/project.js';
import { editedPaths, type Payload, shellCommand } from './hooks/tool-call.js';
import { HOOK_EVENTS, type Host } from './host.js';
import { hosts } from './hosts.js';

type Replies = NonNullable<Host['replies']>;

const WHY_LENGTH = 400;

async function greet(session: Session, cwd: string, { context }: Replies): Promise<object | undefined> {
  // The agent of an unattended run has its step already.
  if (session.env.OWL_RUN) return undefined;
  const { default: next } = await import('../operations/tasks/next.js');
  const { kind, task_id, step_id, why } = (await invoke(next, {}, { ...session.options, cwd })).action;
  if (!task_id || kind === 'done') return undefined;
  const card = JSON.stringify({ kind, task_id, step_id, why: why.slice(0, WHY_LENGTH) });
  return context(
    `This project uses Owl, whose current card is ${card}\nIf you are asked to go on with that task, or were driving it, use the owl-orchestrator skill.`,
  );
}

async function guard(session: Session, cwd: string, payload: Payload, { deny, ask }: Replies) {
  const { decisionIn, isState } = await import('./hooks/guard.js');
  const path = editedPaths(payload).find((edited) => isState(cwd, edited));
  if (path)
    return deny(
      `${path} is Owl's state, which only owl commands change. "owl next" gives the next action, and "owl doctor --fix" mends a damaged task.`,
    );
  const decision = ask && decisionIn(shellCommand(payload) ?? '');
  return decision && findRoot(cwd, session.options.root) ? ask(`"owl ${decision}" is a person's decision.`) : undefined;
}

export default operation({
  summary: "Answer a host's hook: give the current card at the start of a session, or refuse an edit of Owl's state.",
  description: '`owl init` installs the calls. Outside a project, and on input that it cannot read, it prints nothing.',
  access: 'reads',
  input: {
    event: { type: 'string', required: true, choices: HOOK_EVENTS, about: 'What the host is about to do.' },
    host: {
      type: 'string',
      required: true,
      choices: hosts.filter(({ replies }) => replies).map(({ name }) => name),
      about: 'The host, which decides the form of the reply.',
    },
    payload: { type: 'string', about: "The host's JSON. The default is stdin." },
  },
  async run(session, { event, host, payload: given }): Promise<{ reply?: object }> {
    const replies = hosts.find(({ name }) => name === host)?.replies;
    if (!replies) return {};
    try {
      const payload = JSON.parse((given ?? (isatty(0) ? '' : readFileSync(0, 'utf8'))).trim() || '{}') as Payload;
      const cwd = payload.cwd || (payload.workspace_roots?.[0] ?? session.cwd);
      return {
        reply: await (event === 'pre-tool' ? guard(session, cwd, payload, replies) : greet(session, cwd, replies)),
      };
    } catch {
      // A hook that fails would nag or block the agent, and Owl's own commands report what is wrong.
      return {};
    }
  },
});

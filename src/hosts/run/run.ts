import { setMaxListeners } from 'node:events';
import { type ErrorCode, OwlError } from '../../errors.js';
import type { Card } from '../../machine/card.js';
import { boundId, currentId, resolveId } from '../../operations/engine/current.js';
import { isWork } from '../../operations/engine/next-card.js';
import { task } from '../../operations/fields.js';
import { invalid, invoke, operation } from '../../operations/operation.js';
import type { Session } from '../../operations/session.js';
import next from '../../operations/tasks/next.js';
import { stoppable } from '../../system/process-group.js';
import { Redaction } from '../../system/redaction.js';
import { showArgv } from '../../workflow/gate.js';
import { agentNamed, drivers } from './agent.js';
import { ceilingReached, defaults, limitsOf, Spending } from './ceilings.js';
import type { Run } from './context.js';
import { Hold } from './hold.js';
import { cardOf, followCards } from './loop.js';
import { Progress, type Turn } from './progress.js';
import { watch } from './worker/watch.js';

/** What the program that starts a run brings to it. */
export interface Front {
  onTurn?: (turn: Turn, isWorker: boolean) => void;
  /** What a worker has to say besides its turns. */
  onNews?: (news: string) => void;
  /** Called as the run begins, with what interrupts it. */
  onStart?: (interrupt: () => void) => void;
}

/** The blockers that a person's decision clears. */
const FOR_A_PERSON = ['step_stopped', 'artifact_drift'];

/** A worker may run for weeks. */
const WORKER_TURNS_KEPT = 100;

async function chooseTask(session: Session, given: string | undefined): Promise<{ id?: string; action: Card }> {
  const named = given ?? boundId(session);
  const { action } = await invoke(next, { task: named }, session.options);
  if (named !== undefined) return { id: await resolveId(session, named), action };
  // The card of a current task that waits for its children names one of them.
  const current = currentId(session);
  for (let id = action.task_id ?? undefined; id; id = (await session.store.load(id)).record.parent_id)
    if (id === current) return { id, action };
  return { id: action.task_id ?? undefined, action };
}

async function drive(run: Run, lent: string | undefined): Promise<void> {
  const { max_minutes } = run.spending.limits;
  const root = await new Hold(run, run.task_id, lent?.startsWith(`${run.task_id}.`) ? lent : undefined).take();
  const clock = setInterval(() => {
    if (run.spending.minutes >= max_minutes) run.stop.abort(ceilingReached('max_minutes', max_minutes));
  }, 200);
  try {
    await stoppable(run.stop.signal, () => followCards(root));
  } finally {
    clearInterval(clock);
    await root.release();
  }
}

function summaryOf({ task_id, agent, progress, spending }: Run) {
  const usd = agent.driver?.reportsCost ? Math.round(spending.usd * 10_000) / 10_000 : undefined;
  const spent = { attempts: spending.attempts, minutes: Math.round(spending.minutes * 100) / 100, usd };
  return { task_id: task_id || null, agent: agent.name, turns: progress.turns, spent };
}

/** Adds to a fault what the run had done by then, and where the task stands. */
async function withSummary(run: Run, fault: unknown, again: string): Promise<OwlError> {
  const { code, message, fix, details, cause } = OwlError.from(fault);
  const action = await cardOf(run, run.task_id).catch(() => undefined);
  const log = run.progress.turns.findLast(({ outcome }) => outcome === 'cut_short')?.log;
  const advice: Partial<Record<ErrorCode, string>> = {
    run_stopped: `To go on: ${again}`,
    agent_failed: log && fix === new OwlError(code, '').fix ? `Mend the cause (see ${log}), then run: ${again}` : fix,
  };
  const explanation = { fix: advice[code] ?? fix, details: { ...summaryOf(run), action, ...details } };
  return Object.assign(new OwlError(code, message, explanation), { cause });
}

export const runOperation = ({ onTurn, onNews, onStart }: Front = {}) =>
  operation({
    summary: 'Take a task as far as it goes without a person, with a fresh agent for each step and judge.',
    description:
      'It ends with exit code 0 when the task is done or waits for a person. Ctrl-C ends the agents, and the same command goes on from there. With --watch the checkout is a worker, which takes one ready task after another until a signal ends it. It also ends once it has used --max-usd, or a given --max-attempts, in all.',
    access: 'works',
    input: {
      task,
      agent: {
        type: 'string',
        required: true,
        about: `${[...drivers.keys()].join(', ')}, or a name in settings.agents.`,
      },
      watch: { type: 'boolean', about: 'Be a worker: take ready tasks, and wait for more.' },
      label: { type: 'strings', about: 'With --watch: take only tasks with this label.' },
      parallel: {
        type: 'integer',
        min: 1,
        about: 'How many children in worktrees to work on at once. The default is 1.',
      },
      max_attempts: {
        type: 'integer',
        min: 1,
        about: `How many agents the run may start. The default is ${defaults.max_attempts}, for a worker on each task.`,
      },
      max_minutes: {
        type: 'string',
        about: `How long the run may take, or a worker on one task. The default is ${defaults.max_minutes}.`,
      },
      step_minutes: { type: 'string', about: `How long one agent may take. The default is ${defaults.step_minutes}.` },
      max_usd: {
        type: 'string',
        about: `What the run may cost, with a host that reports it. The default is ${defaults.max_usd}.`,
      },
    },
    async run(session, { task: given, watch: isWorker = false, label, ...input }) {
      if (session.env.OWL_RUN)
        throw new OwlError('human_required', 'A run cannot start another, which would escape its ceilings.');
      if (isWorker && given !== undefined) throw invalid('Give a task or --watch, not both.');
      if (isWorker && (input.parallel ?? 1) > 1)
        throw invalid('A worker takes one task at a time.', 'Start more workers, each in a clone of its own.');
      if (!isWorker && label?.length) throw invalid('--label chooses the tasks of a worker.', 'Add --watch.');
      const { project } = session;
      const agent = agentNamed(input.agent, project.config);
      const spending = new Spending(
        limitsOf(input, project.config, agent),
        isWorker && (input.max_attempts ?? project.config.settings.run.max_attempts) === undefined,
      );
      const { OWL_TOKEN, OWL_TASK, OWL_STEP, ...env } = session.env;
      const run: Run = {
        task_id: '',
        project,
        options: {
          ...session.options,
          root: project.root,
          token: undefined,
          env: { ...env, OWL_RUN: '1' },
          via: 'run',
        },
        agent,
        parallel: input.parallel ?? 1,
        spending,
        progress: new Progress(
          agent.name,
          session.options.onProgress,
          (turn) => onTurn?.(turn, isWorker),
          isWorker ? WORKER_TURNS_KEPT : undefined,
        ),
        stop: new AbortController(),
        redaction: new Redaction(env),
      };
      // Each agent and check at work listens for the stop.
      setMaxListeners(0, run.stop.signal);
      onStart?.(() =>
        run.stop.abort(new OwlError('run_stopped', 'The run was interrupted.', { details: { reason: 'interrupted' } })),
      );
      if (isWorker) return { ...(await watch(run, label, (news) => onNews?.(news), summaryOf)), action: undefined };
      const { id = '', action: first } = await chooseTask(session, given);
      run.task_id = id;
      try {
        if (isWork(first)) await drive(run, session.token);
        const action = isWork(first) ? await cardOf(run, id) : first;
        if (action.blocker && !FOR_A_PERSON.includes(action.blocker))
          throw new OwlError(action.blocker as ErrorCode, action.why, { fix: action.command ?? undefined });
        return { ...summaryOf(run), action, worker: undefined };
      } catch (fault) {
        const flags = Object.entries<string | number | undefined>(input).flatMap(([name, value]) =>
          value === undefined ? [] : [`--${name.replace('_', '-')}`, String(value)],
        );
        throw await withSummary(run, fault, showArgv(['owl', 'run', id, ...flags]));
      }
    },
  });

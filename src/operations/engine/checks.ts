import type { CommandRun } from '../../generated/event.js';
import { inside } from '../../project/containment.js';
import { readText } from '../../project/files.js';
import { ensurePrivateFolder } from '../../project/project.js';
import type { CommandGate } from '../../workflow/gate.js';
import type { Step } from '../../workflow/workflow.js';
import { holdingClaim } from './claims.js';
import type { Task } from './task.js';

const EXCERPT = { head: 1000, tail: 3000 };

/** A check keeps the argv of its first use, so that an agent cannot pass it by changing the config. */
export function argvOf(task: Task, gate: CommandGate, taken: Record<string, string[]> = {}): string[] | undefined {
  const name = gate.check;
  return name === undefined
    ? gate.run
    : (taken[name] ?? task.context.checks[name] ?? task.session.project.config.settings.checks[name]);
}

export function unconfiguredChecks(task: Task, step: Step): string[] {
  return step.gates.flatMap((gate) =>
    gate.kind === 'command' && gate.check && !argvOf(task, gate) ? [gate.check] : [],
  );
}

/** The configured checks that the task's workflow names, and that it has not used yet. */
export function unpinnedChecks({ workflow, context, session }: Task): Record<string, string[]> | undefined {
  const named = [...workflow.steps.values()].flatMap(({ gates }) =>
    gates.map((gate) => gate.kind === 'command' && gate.check),
  );
  const unpinned = Object.entries(session.project.config.settings.checks).filter(
    ([name]) => named.includes(name) && !context.checks[name],
  );
  return unpinned.length ? Object.fromEntries(unpinned) : undefined;
}

/** The step's checks whose argv in the config is no longer the one that the task keeps. */
export function changedChecks(task: Task, step: Step): Record<string, string[]> | undefined {
  const configured = task.session.project.config.settings.checks;
  const changed = step.gates.flatMap((gate) => {
    const name = gate.kind === 'command' ? (gate.check ?? '') : '';
    const [kept, now] = [task.context.checks[name], configured[name]];
    return kept && now && JSON.stringify(kept) !== JSON.stringify(now) ? [[name, now] as const] : [];
  });
  return changed.length ? Object.fromEntries(changed) : undefined;
}

export async function runGate(
  task: Task,
  {
    argv,
    timeout,
    expect,
    cwd,
    name,
  }: { argv: string[]; timeout: number; expect?: CommandGate['expect']; cwd: string; name: string },
): Promise<CommandRun> {
  const { session } = task;
  const { runCheck } = await import('../../system/check.js');
  const { onProgress } = session.options;
  // A project's tests get nothing that would let them act as this agent, or reach its tasks.
  const { OWL_TOKEN, OWL_TASK, OWL_STEP, OWL_DATABASE_URL, ...env } = session.env;
  const log = `checks/${task.id}/${name}.log`;
  const { output, sign, ...result } = await holdingClaim(session, task.id, () =>
    runCheck({
      argv,
      cwd,
      env: { ...env, PWD: cwd },
      timeoutMs: timeout * 1000,
      log: inside(ensurePrivateFolder(session.project.roles.local_state), log),
      onProgress: onProgress && ((elapsedMs, lastLine) => onProgress({ argv, elapsedMs, lastLine })),
    }),
  );
  onProgress?.({ argv, elapsedMs: result.ms, lastLine: '', ended: true });
  return { argv, ...result, signature: result.exit_code === 0 && expect !== 'fail' ? '' : sign(), log };
}

/** Where a check's log is, and as much of it as is worth an agent's context. The log exists only in the clone that ran it. */
export function outputOf(task: Task, log: string | undefined): { log?: string; output?: string } {
  const path = log && inside(task.session.project.roles.local_state, log);
  const text = path && readText(path)?.trim();
  if (text === undefined || !path) return {};
  const { head, tail } = EXCERPT;
  return { log: path, output: text.length > head + tail ? `${text.slice(0, head)}\n[…]\n${text.slice(-tail)}` : text };
}

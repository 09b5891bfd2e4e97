// A task's code in the company of other code, which has to pass the task's checks again.
import { join } from 'node:path';
import { commandFault } from '../../machine/assessment.js';
import { ensurePrivateFolder, WORKTREES } from '../../project/project.js';
import { withLock } from '../../store/filesystem/lock.js';
import { git, tryGit } from '../../system/git.js';
import type { CommandGate } from '../../workflow/gate.js';
import { argvOf, outputOf, runGate } from './checks.js';
import type { Task } from './task.js';
import { projectIn, worktreePath } from './workspace.js';

/** Each distinct command that the task's steps had to pass, or else the project's test check. */
export function gatesToRepeat(task: Task): CommandGate[] {
  const declared = [...task.workflow.steps.values()].flatMap((step) =>
    step.gates.flatMap((gate, position) =>
      gate.kind === 'command' && gate.expect === 'pass'
        ? [{ gate, evidence: task.recordOf(step).evidence?.[position] }]
        : [],
    ),
  );
  const passed = declared.filter(({ evidence }) => evidence?.argv).map(({ gate }) => gate);
  const fallback: CommandGate = { kind: 'command', check: 'test', expect: 'pass', timeout: 900 };
  const gates = declared.length === 0 && argvOf(task, fallback) ? [fallback] : passed;
  return [...new Map(gates.map((gate) => [JSON.stringify(argvOf(task, gate)), gate])).values()];
}

/** Checks a commit out in a worktree that nobody else uses, for as long as `work` takes. */
export function inCandidate<T>(task: Task, commit: string, work: (candidate: string) => Promise<T>): Promise<T> {
  const { project } = task.session;
  const candidate = worktreePath(project, `candidate-${task.id}`);
  const discard = () => tryGit(project.root, ['worktree', 'remove', '--force', '--force', candidate]);
  ensurePrivateFolder(join(project.root, WORKTREES));
  return withLock(join(ensurePrivateFolder(project.roles.local_state), `candidate-${task.id}.lock`), async () => {
    // A process that was killed leaves its candidate behind.
    await discard();
    await git(project.root, ['worktree', 'add', '--quiet', '--detach', candidate, commit]);
    return work(candidate).finally(discard);
  });
}

/** Returns the argv of each check that passed. `merged` names what the task's code was merged with. */
export async function repeatChecks(task: Task, candidate: string, { merged, fix }: { merged: string; fix?: string }) {
  const checks: string[][] = [];
  for (const gate of gatesToRepeat(task)) {
    const argv = argvOf(task, gate) ?? [];
    const cwd = projectIn(task.session.project, candidate);
    const run = await runGate(task, { argv, timeout: gate.timeout, cwd, name: `promote.${checks.push(argv)}` });
    const fault = commandFault(gate, run);
    if (fault)
      throw task.error({
        code: 'gate_failed',
        message: `Merged with ${merged}, ${fault}`,
        fix,
        details: { argv, exit_code: run.exit_code, ...outputOf(task, run.log) },
      });
  }
  return checks;
}

import { OwlError } from '../../errors.js';
import type { CommandRun } from '../../generated/event.js';
import type { Failure } from '../../generated/task.js';
import { showArgv } from '../../workflow/gate.js';
import { pathOf } from './artifact-files.js';
import { changedChecks, outputOf } from './checks.js';
import type { Task } from './task.js';

/** A failure with what an agent needs in order to mend it. */
export function describeFailure(task: Task, { log, gate, ...failure }: Failure) {
  const judged = failure.kind === 'command' ? [] : task.step(failure.step).creates.map((key) => pathOf(task, key));
  return { ...failure, ...outputOf(task, log), ...(judged.length > 0 && { artifacts: judged }) };
}

export function failureError(
  task: Task,
  failure: Failure,
  commands: Record<string, CommandRun> | undefined,
  fix: string,
  more: object,
): OwlError {
  const step = task.step(failure.step);
  const { argv, exit_code, ending } = commands?.[failure.gate ?? -1] ?? {};
  const changed = Object.entries(changedChecks(task, step) ?? {}).map(
    ([name, now]) =>
      ` The config now has \`${showArgv(now)}\` for the check "${name}"; to switch this task to it, a person runs: owl step accept ${task.id} ${step.id}`,
  );
  const { message, step: step_id, ...details } = describeFailure(task, failure);
  return new OwlError('gate_failed', message, {
    fix: fix + changed.join(''),
    details: { task_id: task.id, step_id, gate: failure.gate, argv, exit_code, ending, ...details, ...more },
  });
}

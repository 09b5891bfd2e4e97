import { pendingGate } from '../../machine/assessment.js';
import type { Step } from '../../workflow/workflow.js';
import { driftedArtifacts, outputHashes } from './artifact-files.js';
import type { Task } from './task.js';

/** The gate that a verdict or an approval is for, and the work as it is when the answer is given. */
export function answerFacts(task: Task, step: Step, kind: 'judge' | 'approve') {
  const { evidence = {} } = task.recordOf(step);
  const isAsked = task.statusOf(step) === (kind === 'judge' ? 'judging' : 'awaiting_approval');
  // When no such answer is awaited, the command can only be a repeat of the last one.
  const answered = step.gates.findLastIndex((gate, at) =>
    kind === 'judge' ? gate.kind === 'judge' && evidence[at] : evidence[at]?.result === 'approved',
  );
  const gate = (isAsked ? pendingGate({ step: step.id, gates: step.gates }, task.context) : undefined) ?? answered;
  return { step: step.id, gate, tree: task.tree, artifacts: outputHashes(task, step), drifted: driftedArtifacts(task) };
}

import { pendingGate } from '../../machine/assessment.js';
import type { Tree } from '../../machine/state.js';
import { describeGate } from '../../workflow/gate.js';
import type { Step } from '../../workflow/workflow.js';
import { pathOf, readArtifact } from './artifact-files.js';
import { inputKeys } from './bundle.js';
import { diffBetween } from './diff.js';
import type { Task } from './task.js';
import { workingTreeOf } from './workspace.js';

const DIFF_BYTES = 100_000;
const BODY_LENGTH = 30_000;

const INSTRUCTIONS = `Judge whether the work meets the criteria. You did not do it, and you change nothing.
Read the artifacts and the diff, and open the files around them. A claim in an artifact is something to check, not evidence.
Fail it for a defect that you can point to: each finding says where, what is wrong, and why it matters. Matters of taste are no findings.
List what you really examined as reviewed. If you could not examine enough to tell, say that your confidence is low, and a person will decide.`;

/** The task's changes up to a tree. Files that look like secrets are left out. */
export async function diffOf(task: Task, to: Tree | undefined) {
  const from = task.context.base;
  const tree = from && to && (await workingTreeOf(task.session, task.record));
  if (!tree) return { files: [], total_files: 0, patch: '', truncated: false, unchecked: 'The project is not in git.' };
  return { ...(await diffBetween(tree, from, to, DIFF_BYTES)), unchecked: undefined };
}

/** What a judge is given. It has no prompt, report or earlier failure: nothing of the builder's own account. */
export async function judgeBundleOf(task: Task, step: Step) {
  const position = pendingGate({ step: step.id, gates: step.gates }, task.context) ?? 0;
  const gate = step.gates[position];
  const tree = await workingTreeOf(task.session, task.record);
  const artifacts = [...inputKeys(task, step), ...step.creates].flatMap((key) => {
    const body = readArtifact(task, key);
    return body === undefined ? [] : [{ key, path: pathOf(task, key), ...(body.length <= BODY_LENGTH && { body }) }];
  });
  return {
    task: { id: task.id, title: task.record.title },
    step: { id: step.id },
    workdir: tree?.repository.folder ?? task.session.project.root,
    context: INSTRUCTIONS,
    criteria: gate ? describeGate(gate) : '',
    language: task.session.project.config.settings.language,
    artifacts,
    diff: await diffOf(task, task.recordOf(step).work?.tree),
    command: `owl step verdict ${task.id} ${step.id} --verdict pass|fail --confidence high|medium|low --reviewed <what> [--finding <text>]`,
  };
}

export type JudgeBundle = Awaited<ReturnType<typeof judgeBundleOf>>;

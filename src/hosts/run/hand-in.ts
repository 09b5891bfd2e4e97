// What the run does for an agent that has ended and left its step unfinished.
import { statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type ErrorCode, isError, type OwlError } from '../../errors.js';
import { limits } from '../../limits.js';
import writeArtifact from '../../operations/artifacts/write.js';
import { outputHashes } from '../../operations/engine/artifact-files.js';
import { openTask } from '../../operations/engine/change.js';
import type { Task } from '../../operations/engine/task.js';
import createChild from '../../operations/family/create-child.js';
import completeStep from '../../operations/steps/complete.js';
import failStep from '../../operations/steps/fail.js';
import skipStep from '../../operations/steps/skip.js';
import judgeStep from '../../operations/steps/verdict.js';
import verify from '../../operations/steps/verify.js';
import { readAnswer } from './answer.js';
import { actorOf, type Assignment, decompositionOf, reload } from './assignment.js';
import { reading } from './context.js';
import type { Attempt } from './dispatch.js';

/** The refusals that another attempt can mend. Any other ends the run, and costs nothing. */
const AGENTS_FAULTS: ErrorCode[] = [
  'artifact_drift',
  'artifact_invalid',
  'artifact_missing',
  'evidence_stale',
  'file_unreadable',
  'gate_failed',
  'invalid_arguments',
  'limit_exceeded',
  'scope_violation',
];

const targetOf = ({ task, step }: Assignment) => ({ task: task.id, step: step.id });

export const isCharged = ({ task, step }: Assignment, now: Task): boolean =>
  (now.recordOf(step).attempts ?? 0) > (task.recordOf(step).attempts ?? 0);

function reasonOf({ message, fix, details }: OwlError): string {
  const violations = (details.violations ?? []) as { line: number; description: string; fix: string }[];
  const listed = violations.map((violation) => `Line ${violation.line}: ${violation.description} ${violation.fix}`);
  return [message, ...(listed.length > 1 ? listed : [fix])].join('\n');
}

/** A sandbox that keeps an agent from the database for good must not excuse it for ever. */
const MOST_EXCUSES = 2;

/** Whether the store was away during a worker's turn. The agent's own calls may be all that met a short outage. */
function metOutage({ hold, began }: Assignment): boolean {
  const { worker, project } = hold.run;
  if (!worker) return false;
  const retries = statSync(join(project.roles.local_state, 'retries'), { throwIfNoEntry: false });
  return worker.outages.lastSeen >= began || ((retries?.mtimeMs ?? 0) >= began && hold.excuses++ < MOST_EXCUSES);
}

/** Tries to finish the step. `finish` returns a reason where it cannot, and that or a refusal costs an attempt, once. */
export async function orCharge(assignment: Assignment, finish: () => Promise<string | undefined>): Promise<void> {
  const reason = await finish().catch((error: unknown) => {
    if (isError(error, ...AGENTS_FAULTS)) return reasonOf(error);
    throw error;
  });
  if (reason === undefined || isCharged(assignment, await reload(assignment.hold))) return;
  if (metOutage(assignment)) return;
  const { hold } = assignment;
  const portable = hold.run.redaction
    .text(reason)
    .replaceAll(hold.run.project.root + sep, '')
    .slice(0, limits.noteLength / 2);
  await hold.call(failStep, { ...targetOf(assignment), reason: portable });
}

/** A reason is committed with the task, so what the agent printed stays in its private log. */
function mishap({ hold }: Assignment, { ending, exit_code, report }: Attempt): string | undefined {
  if (ending === 'timed_out') return `The agent was ended after ${hold.run.spending.limits.step_minutes} minutes.`;
  if (report.limit) return "The agent used up its host's turns.";
  if (exit_code === 0) return undefined;
  return `The agent ${exit_code === null ? 'was killed' : `exited with code ${exit_code}`} before it finished.`;
}

/** Whether the agent left something for the step's rules to decide on. */
async function leftEvidence({ hold, task, step }: Assignment, hasOutput: boolean): Promise<boolean> {
  if (step.creates.length + step.gates.length === 0) return false;
  return hasOutput || (await reading(hold.run, (session) => openTask(session, task.id))).tree?.hash !== task.tree?.hash;
}

async function makeChildren(assignment: Assignment, now: Task): Promise<void> {
  const { hold, task } = assignment;
  const from = decompositionOf(assignment);
  // An agent that made children itself may have named them differently.
  if (!from || now.children.length > task.children.length) return;
  await hold.call(createChild, { parent: task.id, from, worktree: hold.run.parallel > 1 && task.tree !== undefined });
}

/** `outputs` has the hashes of the step's artifacts from before the agent started. */
export async function finishForBuilder(assignment: Assignment, attempt: Attempt, outputs: object) {
  const { hold, step, readOnly } = assignment;
  const target = targetOf(assignment);
  const now = await reload(assignment.hold);
  const status = now.statusOf(step);
  if (['judging', 'awaiting_approval', 'done'].includes(status)) await makeChildren(assignment, now);
  if (now.summary.status !== 'open' || (status !== 'ready' && status !== 'running')) return undefined;
  const charged = isCharged(assignment, now);
  if (charged && now.recordOf(step).failure?.kind === 'gave_up') return undefined;

  const isUnwritten = JSON.stringify(outputHashes(now, step)) === JSON.stringify(outputs);
  const sole = readOnly && isUnwritten && step.creates.length === 1 ? step.creates[0] : undefined;
  const answer = readAnswer(attempt.report.text, sole);
  if (answer.fail) return answer.fail;
  const trouble = mishap(assignment, attempt);
  const wasCutOff = attempt.ending !== 'exited' || attempt.report.limit;
  if (trouble && (wasCutOff || !(await leftEvidence(assignment, !isUnwritten || answer.artifacts.size > 0))))
    return trouble;
  if (answer.skip) {
    if (!step.optional) return `The agent asked to skip a step that is not optional: ${answer.skip}`;
    await hold.call(skipStep, { ...target, reason: hold.run.redaction.text(answer.skip) });
    return undefined;
  }
  for (const [artifact, body] of answer.artifacts)
    if (step.creates.includes(artifact))
      await hold.call(writeArtifact, { task: target.task, artifact, body: hold.run.redaction.document(body) });
  // The agent has failed a gate itself. What it did since is handed in only if it would not fail again.
  if (charged) await hold.call(verify, target);
  await makeChildren(assignment, now);
  await hold.call(completeStep, target);
  return undefined;
}

export async function finishForJudge(assignment: Assignment, attempt: Attempt) {
  const { hold, step } = assignment;
  if ((await reload(assignment.hold)).statusOf(step) !== 'judging') return undefined;
  const { verdict } = readAnswer(attempt.report.text);
  if (!verdict) return `The judge gave no verdict. ${mishap(assignment, attempt) ?? ''}`.trim();
  const hidden = (texts: string[]) => texts.map((text) => hold.run.redaction.text(text));
  const said = { ...verdict, reviewed: hidden(verdict.reviewed), finding: hidden(verdict.finding) };
  await hold.call(judgeStep, { ...targetOf(assignment), ...said }, actorOf(assignment));
  return undefined;
}

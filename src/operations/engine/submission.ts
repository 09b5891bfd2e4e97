import { OwlError } from '../../errors.js';
import type { CommitRequest } from '../../generated/event.js';
import type { Failure } from '../../generated/task.js';
import { assess } from '../../machine/assessment.js';
import { startsAnyway } from '../../machine/refusal.js';
import { sourcesOf } from '../../machine/relations.js';
import type { Submission } from '../../machine/state.js';
import type { Step } from '../../workflow/workflow.js';
import { artifactInvalid, checkArtifact, type CheckedArtifact } from './artifact-checks.js';
import { driftedArtifacts } from './artifact-files.js';
import { type Changed, changeTask, sendTo } from './change.js';
import { argvOf, changedChecks, runGate, unconfiguredChecks } from './checks.js';
import { checkClaim } from './claims.js';
import { failureError } from './failure.js';
import { nextCard } from './next-card.js';
import { baselineOf, outsideScope } from './scope.js';
import type { Task } from './task.js';
import { waitingOn } from './waiting.js';
import { whileLooking, workdirOf, workingTreeAt } from './workspace.js';

export type Draft = Omit<Submission, 'at' | 'by' | 'via'> & { checks?: Record<string, string[]> };

const checkedOutputs = new WeakMap<Task, { step: Step; artifacts: Promise<CheckedArtifact[]> }>();

/** Validates a step's outputs, once for each loading of the task. */
export function checkOutputs(task: Task, step: Step): Promise<CheckedArtifact[]> {
  const known = checkedOutputs.get(task);
  if (known?.step === step) return known.artifacts;
  const artifacts = Promise.all(step.creates.map((key) => checkArtifact(task, key, true)));
  checkedOutputs.set(task, { step, artifacts });
  return artifacts;
}

/** The facts about a step's work that take no command to gather. */
export async function draftSubmission(task: Task, step: Step): Promise<{ draft: Draft; artifacts: CheckedArtifact[] }> {
  const artifacts = await checkOutputs(task, step);
  const draft: Draft = {
    type: 'step.submitted',
    step: step.id,
    tree: task.tree,
    artifacts: Object.fromEntries(artifacts.map(({ key, facts }) => [key, facts])),
    drifted: driftedArtifacts(task).filter((key) => !step.creates.includes(key)),
    waiting_on: await waitingOn(task.session, task.record),
    outside: await outsideScope(task, step),
    unconfigured: unconfiguredChecks(task, step),
  };
  return { draft, artifacts };
}

/** Runs each command that the machine still lacks a result for, up to the first that fails. No lock is held. */
export async function runCommands(task: Task, step: Step, draft: Draft, logSuffix = ''): Promise<Draft> {
  const cwd = await workdirOf(task.session, task.record);
  let result = draft;
  for (;;) {
    const { unrun = -1 } = assess({ step: step.id, gates: step.gates }, task.context, result);
    const gate = step.gates[unrun];
    if (gate?.kind !== 'command') break;
    const run = await runGate(task, {
      argv: argvOf(task, gate, draft.checks) ?? [],
      timeout: gate.timeout,
      expect: gate.expect,
      cwd,
      name: `${step.id}.${unrun}${logSuffix}`,
    });
    result = { ...result, commands: { ...result.commands, [unrun]: run } };
  }
  if (!result.commands || !draft.tree) return result;
  // The evidence is for the tree that the commands found. What they left is what the next step starts from.
  const looking = (await workingTreeAt(task.session, cwd))?.snapshot();
  task.tree = await whileLooking(looking, () => task.rehearse(result));
  return task.tree?.hash === draft.tree.hash ? result : { ...result, tree_before: draft.tree, tree: task.tree };
}

export interface HandIn {
  /** A person takes edited work, and any changed check. */
  accept?: boolean;
  commit?: Partial<CommitRequest>;
}

/** Hands a step in. A refusal costs nothing; a failed gate is recorded, and then reported as an error. */
export async function submitStep(task: Task, step: Step, { accept, commit }: HandIn = {}): Promise<Changed> {
  if (!accept && task.alreadyHolds({ type: 'step.acted', step: step.id, artifacts: {} }))
    return { task, changed: false };
  const gathered = await draftSubmission(task, step);
  const commits = step.action === 'commit' ? await import('./commit-plan.js') : undefined;
  let draft: Draft = {
    ...gathered.draft,
    ...(accept && { type: 'step.accepted', checks: changedChecks(task, step) }),
    commit: commits?.commitRequest(task, step, commit),
  };
  if (task.alreadyHolds(draft)) return { task, changed: false };
  const objection = task.objection(draft);
  if (objection?.guard === 'artifactsValid') throw artifactInvalid(task, gathered.artifacts);
  if (startsAnyway(objection, task.recordOf(step)))
    await sendTo(task, { type: 'step.started', step: step.id, tree: baselineOf(task, step) });
  if (objection && objection.guard !== 'commandsRan') throw task.error(objection, step.id);
  await checkClaim(task.session, task.id);

  if (draft.commit) await commits?.planCommit(task, draft.commit);
  const before = draft;
  draft = await runCommands(task, step, before);
  // A commit holds what was checked. If the tree changed during the checks, they run once more on what it became.
  if (commits && draft.tree_before) draft = await runCommands(task, step, { ...before, tree: task.tree });

  // A parallel step that is handed in meanwhile leaves a note on this one, which takes nothing from its evidence.
  const stateIn = (of: Task) => JSON.stringify({ ...of.recordOf(step), alongside: undefined });
  const result = await changeTask(task, (fresh) => {
    if (stateIn(fresh) !== stateIn(task) && !fresh.alreadyHolds(draft) && !fresh.objection(draft)) {
      throw new OwlError('busy', `Another command changed step ${step.id} of ${task.id} while its gates ran.`);
    }
    fresh.send(draft);
  });
  const { failed } = assess({ step: step.id, gates: step.gates }, task.context, draft);
  if (failed && result.changed) throw await gateFailed(result.task, step, failed.failure, draft);
  return result;
}

async function gateFailed(task: Task, step: Step, failure: Failure, draft: Draft): Promise<OwlError> {
  const action = await nextCard(task);
  const { attempts = 0 } = task.recordOf(step);
  const gate = step.gates[failure.gate ?? -1];
  const [source] = (gate?.kind === 'artifact' && sourcesOf(step, task.workflow)[gate.artifact]) || [];
  const mend = source
    ? `Do the step that wrote it again: owl step reopen ${task.id} ${source}`
    : `Mend the cause, then run: owl step complete ${task.id} ${step.id}`;
  const fix =
    task.statusOf(step) === 'stopped'
      ? `The step is now stopped. A person runs: owl step retry ${task.id} ${step.id}`
      : step.goto === step.id
        ? mend
        : `The task is back at step ${step.goto}. Run: owl next ${task.id} --start`;
  return failureError(task, failure, draft.commands, fix, { attempts, max_attempts: step.max_attempts, action });
}

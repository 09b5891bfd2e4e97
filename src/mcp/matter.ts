import { stepCards } from '../machine/card.js';
import { fingerprintOf } from '../operations/decisions/seen.js';
import { answerFacts } from '../operations/engine/answer.js';
import { driftedArtifacts, outputHashes, pathOf } from '../operations/engine/artifact-files.js';
import { openTask } from '../operations/engine/change.js';
import { changedChecks } from '../operations/engine/checks.js';
import { planCommit } from '../operations/engine/commit-plan.js';
import { circumstancesOf } from '../operations/engine/next-card.js';
import { draftSubmission } from '../operations/engine/submission.js';
import type { Task } from '../operations/engine/task.js';
import { step, task } from '../operations/fields.js';
import { operation } from '../operations/operation.js';
import { CONTROL } from '../project/config.js';
import { describeGate, showArgv } from '../workflow/gate.js';
import type { Step } from '../workflow/workflow.js';

const SHOWN = 30;

/** A project's first commit holds dozens of Owl's files, which must not crowd out the work. */
const workFirst = (a: string, b: string) => Number(a.startsWith(`${CONTROL}/`)) - Number(b.startsWith(`${CONTROL}/`));

/** An agent wrote much of this text. Indented and without control characters, it cannot pass for Owl's own. */
function entry(label: string, value: string | string[] | undefined): string[] {
  const all = [value ?? []].flat();
  const shown = all.length > SHOWN ? [...all.slice(0, SHOWN), `and ${all.length - SHOWN} more`] : all;
  const lines = shown.flatMap((text) => text.split(/\r\n|[\n\r\u2028\u2029]/));
  return lines.length ? [`${label}:`, ...lines.map((line) => `  ${line.replace(/[\p{Cc}\p{Bidi_C}]/gu, ' ')}`)] : [];
}

/** Nobody is asked a question whose answer the machine would refuse. */
function refuseInAdvance(opened: Task, named: Step, decision: string): void {
  const facts = { step: named.id, tree: opened.tree, artifacts: outputHashes(opened, named) };
  const requests = {
    approve: { type: 'step.approved', ...answerFacts(opened, named, 'approve') },
    reject: { type: 'step.rejected', reason: 'To be given.', ...facts },
    retry: { type: 'step.retried', ...facts },
  } as const;
  const objection = decision in requests && opened.objection(requests[decision as keyof typeof requests]);
  if (objection) throw opened.error(objection, named.id);
}

export const matter = operation({
  summary: 'Describe what a person is to decide.',
  access: 'reads',
  input: {
    task,
    step,
    decision: { type: 'string', required: true, about: 'What the agent proposes.' },
    reason: { type: 'string', about: "The agent's reason." },
  },
  async run(session, input) {
    const opened = await openTask(session, input.task, { step: input.step, fromAfar: true });
    const named = opened.step(input.step);
    const seen = fingerprintOf(opened, named);
    const { id, record, workflow, snapshot } = opened;
    const { failure, doubt, commit } = opened.recordOf(named);
    const cards = stepCards(id, workflow, snapshot, await circumstancesOf(opened));
    const why = cards.find(({ step_id }) => step_id === named.id)?.why;
    const checks = Object.entries(changedChecks(opened, named) ?? {}).map(([key, argv]) => `${key}: ${showArgv(argv)}`);
    const outside = input.decision === 'waive' ? (await draftSubmission(opened, named)).draft.outside : undefined;
    const plan = commit && (await planCommit(opened, commit));
    const account = [
      `Owl asks you to decide on step ${named.id} of ${id}.`,
      ...entry('Task', record.title),
      ...entry('Where it stands', why ?? opened.statusOf(named)),
      ...entry('Gates', input.decision === 'waive' ? named.gates.map(describeGate) : []),
      ...entry('Last failure', failure && !why?.includes(failure.message) ? failure.message : []),
      ...entry("The judge's findings", doubt?.findings),
      ...entry("Changed outside the step's scope", outside),
      ...entry('Checks that the config has changed', checks),
      ...entry(
        'Artifacts',
        named.creates.map((key) => pathOf(opened, key)),
      ),
      ...entry('Edited since they were handed in', driftedArtifacts(opened)),
      ...entry('Commit message', commit?.message),
      ...entry('Files to commit', plan?.paths.toSorted(workFirst)),
      ...entry(`The agent proposes "${input.decision}", with a reason that yours would replace`, input.reason),
    ].join('\n');
    refuseInAdvance(opened, named, input.decision);
    return { task: id, step: named.id, account, seen };
  },
});

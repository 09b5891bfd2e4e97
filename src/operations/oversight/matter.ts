import { OwlError } from '../../errors.js';
import { stepCards } from '../../machine/card.js';
import { waitsForPerson } from '../../store/rows.js';
import type { WorkingTree } from '../../system/working-tree.js';
import { showArgv } from '../../workflow/gate.js';
import type { Step } from '../../workflow/workflow.js';
import { type Choice, decisions } from '../decisions/choices.js';
import { coversCode, fingerprintOf } from '../decisions/seen.js';
import { answerFacts } from '../engine/answer.js';
import { driftedArtifacts, outputHashes } from '../engine/artifact-files.js';
import { openTask } from '../engine/change.js';
import { changedChecks } from '../engine/checks.js';
import { planCommit, previewOf } from '../engine/commit-plan.js';
import { diffBetween } from '../engine/diff.js';
import { circumstancesOf } from '../engine/next-card.js';
import { outsideScope } from '../engine/scope.js';
import type { Request, Task } from '../engine/task.js';
import { workingTreeOf } from '../engine/workspace.js';
import { step, task } from '../fields.js';
import { operation } from '../operation.js';
import { DIFF_BYTES, evidenceOf, exhibitsOf } from './exhibits.js';

/** Nobody is asked a question whose answer the machine would refuse. */
function refuseInAdvance(opened: Task, named: Step, proposal: Choice): void {
  const facts = { step: named.id, tree: opened.tree, artifacts: outputHashes(opened, named) };
  const requests: Partial<Record<Choice, Request>> = {
    approve: { type: 'step.approved', ...answerFacts(opened, named, 'approve') },
    reject: { type: 'step.rejected', reason: 'To be given.', ...facts },
    retry: { type: 'step.retried', ...facts },
  };
  const objection = requests[proposal] && opened.objection(requests[proposal]);
  if (objection) throw opened.error(objection, named.id);
}

/** The decisions worth offering, and why an approval would be refused. */
function choicesOf(opened: Task, named: Step, proposal?: Choice): { choices: Choice[]; obstacle?: string } {
  if (proposal) return { choices: [proposal] };
  if (opened.statusOf(named) === 'stopped')
    return { choices: opened.recordOf(named).failure?.gate === undefined ? ['retry'] : ['retry', 'waive'] };
  const objection = opened.objection({ type: 'step.approved', ...answerFacts(opened, named, 'approve') });
  if (!objection) return { choices: ['approve', 'reject'] };
  return {
    choices: objection.guard === 'workUnchanged' ? ['accept', 'reject'] : ['reject'],
    obstacle: objection.message,
  };
}

/** The files that the task changed in another checkout, as this one has them. */
async function codeFromAfar(opened: Task, named: Step, tree: WorkingTree) {
  const objection = opened.objection({ type: 'step.approved', ...answerFacts(opened, named, 'approve') });
  if (objection?.guard === 'hasCode') throw opened.error(objection);
  const [from, now] = [opened.context.base, await tree.snapshot()];
  const own = new Set(Object.keys(await opened.session.store.codeOf(opened.id)));
  return { commit: undefined, diff: from && now && (await diffBetween(tree, from, now, DIFF_BYTES, own)) };
}

/** The code as it is now: what a commit would hold, or else all that has changed since the task began. */
async function codeOf(opened: Task, named: Step) {
  const { tree: now, context } = opened;
  const tree = coversCode(opened, named) ? await workingTreeOf(opened.session, opened.record) : undefined;
  const { commit } = opened.recordOf(named);
  if (!tree || !now) return {};
  try {
    if (opened.isElsewhere) return await codeFromAfar(opened, named, tree);
    const plan = commit && (await planCommit(opened, commit));
    const from = plan ? await tree.head() : context.base;
    return {
      commit: plan && previewOf(opened, plan),
      diff: from && (await diffBetween(tree, from, now, DIFF_BYTES, plan && new Set(plan.paths))),
    };
  } catch (error) {
    if (!(error instanceof OwlError)) throw error;
    return { fault: error.toJSON() };
  }
}

export default operation({
  summary: 'Show all that a person needs to decide on a step. `waiting` is absent if the step waits for nobody.',
  access: 'reads',
  input: {
    task,
    step,
    proposal: {
      type: 'string',
      choices: Object.keys(decisions) as Choice[],
      about: 'A decision that an agent asks for. The step then counts as waiting.',
    },
  },
  async run(session, { proposal, ...input }) {
    const opened = await openTask(session, input.task, { step: input.step, fromAfar: true });
    const named = opened.step(input.step);
    const { id, record, workflow, snapshot } = opened;
    // Taken before anything is read, so that an edit in between is refused, and not decided unseen.
    const seen = fingerprintOf(opened, named);
    if (proposal) refuseInAdvance(opened, named, proposal);
    const state = (await evidenceOf(opened)).find((other) => other.id === named.id);
    const status = opened.statusOf(named);
    const known = {
      task_id: id,
      title: record.title,
      step_id: named.id,
      step_title: state?.title,
      status,
      seen,
      root: session.project.root,
    };
    const cards = stepCards(id, workflow, snapshot, await circumstancesOf(opened));
    const card = cards.find(({ step_id }) => step_id === named.id);
    const waits = card && waitsForPerson(status) && snapshot.value.task === 'open';
    if (!waits && !proposal) return { ...known, waiting: undefined };

    const { failure, doubt } = opened.recordOf(named);
    const isFailing = status === 'stopped' || proposal === 'waive';
    const earlier = named.ancestors.flatMap((ancestor) => opened.step(ancestor).creates).reverse();
    return {
      ...known,
      waiting: {
        why: card?.why ?? status,
        ...choicesOf(opened, named, proposal),
        gates: state?.gates ?? [],
        failure: isFailing ? failure : undefined,
        doubt,
        checks: Object.entries(changedChecks(opened, named) ?? {}).map(([key, argv]) => `${key}: ${showArgv(argv)}`),
        outside: isFailing ? await outsideScope(opened, named) : undefined,
        artifacts: exhibitsOf(opened, named.creates),
        edited: driftedArtifacts(opened),
        earlier: exhibitsOf(
          opened,
          earlier.filter((key) => !named.creates.includes(key)),
        ),
        code: await codeOf(opened, named),
      },
    };
  },
});

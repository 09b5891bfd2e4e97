import type { Step, Workflow } from '../../workflow/workflow.js';
import { admitsChildren } from '../family.js';
import type { Snapshot } from '../state.js';
import { combinations, contentChoices, type Domains, inputChoices, questionsOf } from './choices.js';
import type { Move } from './move.js';

function* movesAtWork(workflow: Workflow, domains: Domains, step: Step): Generator<Move> {
  const { id } = step;
  const slots = step.creates.flatMap((key) => workflow.artifacts.get(key) ?? []);
  let plain: Move | undefined;
  for (const picked of combinations(slots.map((slot) => contentChoices(workflow, domains, slot)))) {
    const move: Move = {
      type: 'complete',
      step: id,
      contents: Object.fromEntries(slots.map(({ key }, at) => [key, picked[at] ?? null])),
    };
    plain ??= move;
    yield move;
  }
  // Whichever command fails, the machine takes the same way.
  const failing = step.gates.findIndex(({ kind }) => kind === 'command');
  const failure: Move = plain && failing >= 0 ? { ...plain, failing } : { type: 'fail', step: id };
  yield failure;
  yield { ...failure, repeated: true };
  if (step.optional) yield { type: 'skip', step: id };
  // A gate on an earlier artifact is mended by doing that artifact's step again.
  const earlier = step.gates.flatMap((gate) =>
    gate.kind === 'artifact' ? (workflow.artifacts.get(gate.artifact)?.creators ?? []) : [],
  );
  for (const creator of new Set(earlier)) if (step.ancestors.includes(creator)) yield { type: 'reopen', step: creator };
}

/** Whether the order of this step and one that can run beside it matters: they share an artifact that one of them writes. */
function isEntangled(workflow: Workflow, step: Step): boolean {
  const touches = (other: Step) => [...other.creates, ...questionsOf(other).flatMap(({ artifact }) => artifact ?? [])];
  const shares = (writer: Step, other: Step) => writer.creates.some((key) => touches(other).includes(key));
  if (touches(step).length === 0) return false;
  const related = new Set([step.id, ...step.ancestors, ...step.descendants]);
  return [...workflow.steps.values()].some(
    (other) => !related.has(other.id) && (shares(step, other) || shares(other, step)),
  );
}

/** What agents and people can do in a state, short of waiving a gate. Independent steps are taken in one order only. */
export function movesOf(workflow: Workflow, domains: Domains): (snapshot: Snapshot | undefined) => Generator<Move> {
  const steps = [...workflow.steps.values()];
  const entangled = new Set(steps.filter((step) => isEntangled(workflow, step)));
  const canHaveChildren =
    steps.some((step) => step.requires_children) && workflow.definition.allowed_children?.length !== 0;

  return function* (snapshot) {
    if (!snapshot) {
      for (const inputs of inputChoices(workflow)) yield { type: 'create', inputs };
      return;
    }
    const statusOf = ({ id }: Step) => snapshot.value.steps[id] ?? 'pending';
    const active = steps.filter((step) => !['pending', 'done', 'skipped'].includes(statusOf(step)));
    const free = active.find((step) => !entangled.has(step));
    for (const step of free ? [free] : active) {
      const status = statusOf(step);
      if (status === 'stopped') yield { type: 'retry', step: step.id };
      else if (status === 'judging')
        for (const verdict of ['pass', 'fail', 'unsure'] as const) yield { type: 'judge', step: step.id, verdict };
      else if (status === 'awaiting_approval')
        for (const type of ['approve', 'reject'] as const) yield { type, step: step.id };
      else yield* movesAtWork(workflow, domains, step);
    }
    const awaitsChildren = active.length === 0 && snapshot.value.task === 'open' && !snapshot.context.children;
    if (awaitsChildren && canHaveChildren && admitsChildren(workflow, snapshot))
      yield { type: 'child', status: 'done' };
  };
}

import { stepCards } from '../../machine/card.js';
import { recordOf, type Snapshot } from '../../machine/state.js';
import { summariseGate } from '../../workflow/gate.js';
import type { Step, Workflow } from '../../workflow/workflow.js';
import { loadTask } from '../engine/load.js';
import { circumstancesOf, isWork, nextCard } from '../engine/next-card.js';
import type { Task } from '../engine/task.js';
import { page, task } from '../fields.js';
import { operation } from '../operation.js';

export function stepStates(workflow: Workflow, snapshot: Snapshot) {
  return [...workflow.steps.values()].map((step) => stepState(snapshot, step));
}

function stepState({ value, context }: Snapshot, step: Step) {
  const { attempts, skip, evidence, failure, note } = recordOf(context, step.id);
  const gates = step.gates.map((gate, position) => ({
    ...summariseGate(gate),
    ...(evidence?.[position] ?? { result: failure?.gate === position ? ('failed' as const) : null }),
  }));
  return {
    id: step.id,
    status: value.steps[step.id] ?? 'pending',
    optional: step.optional,
    attempts,
    note: skip?.reason ?? note,
    ...(gates.length > 0 && { gates }),
  };
}

export async function statusOf(loaded: Task, childLimit: number | undefined) {
  const { id, summary, workflow, snapshot, context, children } = loaded;
  const circumstances = await circumstancesOf(loaded);
  const action = await nextCard(loaded, circumstances);
  const cards = summary.status === 'open' ? stepCards(id, workflow, snapshot, circumstances) : [];
  const claim = await loaded.session.store.claim(id);
  const { budget } = workflow.definition;
  return {
    task: summary,
    steps: stepStates(workflow, snapshot),
    progress: summary.progress,
    blockers: [...cards, ...(cards.length === 0 && action.kind === 'stop_blocked' ? [action] : [])]
      .filter((card) => !isWork(card))
      .map(({ step_id, blocker, why, command }) => ({
        id: step_id,
        code: blocker ?? 'awaiting_approval',
        why,
        command,
      })),
    // A parent's children are part of its state, so they are cut short only on request.
    children: children
      .slice(0, childLimit)
      .map(({ summary: { id, title, status, progress } }) => ({ id, title, status, progress })),
    ...(budget && {
      budget: {
        limit: budget,
        spent: { attempts: context.spent.attempts, minutes: Math.round(context.spent.ms / 600) / 100 },
      },
    }),
    ...(claim?.is_live && { claim: { by: claim.by, expires_at: claim.expires_at } }),
    action,
  };
}

export default operation({
  summary: "Show a task's steps, evidence, blockers and children.",
  access: 'reads',
  input: { task, limit: { ...page.limit, about: 'How many children to list. The default is all.' }, all: page.all },
  run: async (session, input) => statusOf(await loadTask(session, input.task), input.all ? undefined : input.limit),
});

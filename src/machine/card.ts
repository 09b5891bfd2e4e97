import type { Lack } from '../generated/event.js';
import { describeGate, summariseGate } from '../workflow/gate.js';
import { type Step, vouchesForCode, type Workflow } from '../workflow/workflow.js';
import { pendingGate } from './assessment.js';
import { stopReasons } from './refusal.js';
import { sourcesOf } from './relations.js';
import { firstRefusal } from './rules.js';
import { awaitsPromotion, recordOf, type Snapshot, type StepStatus } from './state.js';

/** The one next action. */
export interface Card {
  kind: 'dispatch_step' | 'dispatch_judge' | 'await_approval' | 'stop_blocked' | 'done' | 'no_available_task';
  task_id: string | null;
  step_id: string | null;
  session_type: Step['session_type'] | null;
  model_tier: Step['tier'] | null;
  /** What the user's tier map gives for the tier. */
  model?: string;
  skill: string | null;
  why: string;
  gates: ReturnType<typeof summariseGate>[];
  /** The steps that come directly after this one. */
  then: string[];
  command: string | null;
  /** The error code behind a `stop_blocked`. */
  blocker?: string;
}

/** What is true outside the machine at this moment. */
export interface Circumstances {
  drifted: string[];
  waiting_on: string[];
  lacking?: Lack;
  /** The task was last worked on in another checkout. */
  elsewhere?: boolean;
}

export function bareCard(kind: Card['kind'], task: string | null, why: string, command: string | null = null): Card {
  return {
    kind,
    task_id: task,
    step_id: null,
    session_type: null,
    model_tier: null,
    skill: null,
    why,
    gates: [],
    then: [],
    command,
  };
}

/** Work under way comes before new work, and all that an agent can do before what waits for a person. */
const urgency: StepStatus[] = ['acting', 'judging', 'running', 'ready', 'awaiting_approval', 'stopped'];

export function cardOf(task: string, workflow: Workflow, snapshot: Snapshot, circumstances: Circumstances): Card {
  if (awaitsPromotion(snapshot))
    return bareCard('done', task, 'The slice is done, and is still to be merged.', `owl promote ${task}`);
  if (snapshot.value.task !== 'open') return bareCard('done', task, `The task is ${snapshot.value.task}.`);
  const cards = stepCards(task, workflow, snapshot, circumstances);
  const card = cards.find(({ kind }) => kind.startsWith('dispatch')) ?? cards[0];
  if (card) return card;
  const why = 'The task waits until a child is done, and has no open child.';
  return {
    ...bareCard('stop_blocked', task, why, `owl task child create --parent ${task} --title <title>`),
    blocker: 'composite_with_unready_children',
  };
}

/** A card for each step that is neither pending nor settled, the most urgent first. */
export function stepCards(task: string, workflow: Workflow, snapshot: Snapshot, circumstances: Circumstances): Card[] {
  const { value, context } = snapshot;
  const inTurn = (step: Step) => step.ancestors.every((id) => recordOf(context, id).settled);
  return urgency
    .flatMap((status) =>
      [...workflow.steps.values()].filter(
        (step) => value.steps[step.id] === status && (status === 'stopped' || inTurn(step)),
      ),
    )
    .map((step) => ({
      ...bareCard('dispatch_step', task, ''),
      step_id: step.id,
      session_type: step.session_type,
      model_tier: step.tier,
      skill: step.skill,
      gates: step.gates.map(summariseGate),
      then: step.descendants.filter((id) => workflow.steps.get(id)?.requires.includes(step.id)),
      ...advise(task, step, workflow, snapshot, circumstances),
    }));
}

function advise(
  task: string,
  step: Step,
  workflow: Workflow,
  { value, context }: Snapshot,
  circumstances: Circumstances,
): Partial<Card> {
  const status = value.steps[step.id];
  const record = recordOf(context, step.id);
  const target = `${task} ${step.id}`;
  if (status === 'stopped') {
    const why = `Stopped, since ${stopReasons[record.stop ?? 'max_attempts']}. A person decides how to go on.`;
    return {
      kind: 'stop_blocked',
      blocker: 'step_stopped',
      why: record.failure ? `${why} Last failure: ${record.failure.message}` : why,
      command: `owl step retry ${target}`,
    };
  }
  const refusal = firstRefusal({ context, event: { type: 'step.started', ...circumstances } }, [
    { type: 'notWaiting' },
    { type: 'noDrift', params: { sources: circumstances.drifted.length ? sourcesOf(step, workflow) : {} } },
    ...(status === 'ready' || status === 'running' || vouchesForCode(step)
      ? [{ type: 'hasCode', params: { step: step.id } } as const]
      : []),
  ]);
  if (refusal) {
    const [drift] = (refusal.details?.drift ?? []) as { step: string }[];
    const lacksCode = refusal.guard === 'hasCode';
    const why =
      (drift ?? lacksCode) ? `${refusal.message} ${refusal.fix?.replaceAll('<task>', task) ?? ''}` : refusal.message;
    return {
      kind: 'stop_blocked',
      blocker: refusal.code,
      why,
      command: drift ? `owl step reopen ${task} ${drift.step}` : lacksCode ? 'git pull' : refusal.fix,
    };
  }
  const complete = step.action === 'commit' ? `owl commit-push ${task}` : `owl step complete ${target} --next`;
  if (status === 'ready' || status === 'running') {
    const repair = record.repair && `To mend, from ${record.repair.step}: ${record.repair.message}`;
    if (status === 'running' && circumstances.elsewhere)
      return { why: repair ?? 'Started in another checkout. Start it here.', command: `owl step start ${target}` };
    if (status === 'running') return { why: repair ?? 'Started. Do the work, then complete it.', command: complete };
    return { why: repair ?? (step.optional ? 'Ready, and optional.' : 'Ready.'), command: `owl step start ${target}` };
  }
  const edited = step.creates.filter((key) => circumstances.drifted.includes(key));
  if (edited.length) return { why: `${edited.join(', ')} changed after it was handed in.`, command: complete };
  if (status === 'acting')
    return { why: `Its gates passed, and its ${step.action ?? ''} action is still to be done.`, command: complete };
  if (status === 'judging') {
    const why = 'A fresh agent, which did not see the work being done, judges it.';
    return {
      kind: 'dispatch_judge',
      session_type: 'execution',
      model_tier: 'advanced',
      skill: 'owl-step-execution',
      why,
      command: `owl step show ${target}`,
    };
  }
  const position = pendingGate({ step: step.id, gates: step.gates }, context) ?? 0;
  const question = step.gates.slice(position).map(describeGate).join('\n');
  const why = record.doubt
    ? `The judge said "${record.doubt.verdict}" with low confidence. A person decides: ${question}`
    : `A person decides: ${question}`;
  return { kind: 'await_approval', why, command: `owl approve ${target}` };
}

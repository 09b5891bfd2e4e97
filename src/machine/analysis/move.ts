import type { ArtifactFacts, CommandRun } from '../../generated/event.js';
import { type CommandGate, describeGate, showArgv } from '../../workflow/gate.js';
import type { Step, Workflow } from '../../workflow/workflow.js';
import { TaskActor } from '../actor.js';
import { pendingGate } from '../assessment.js';
import type { Objection } from '../refusal.js';
import { alreadyHolds } from '../repeat.js';
import { recordOf, type Snapshot, type TaskEvent, type TaskStatus } from '../state.js';

export const stepVerbs = [
  'start',
  'complete',
  'skip',
  'reopen',
  'fail',
  'judge',
  'approve',
  'reject',
  'waive',
  'retry',
] as const;

/** What an artifact says, as far as the workflow asks. Null is an artifact that was not written. */
export type Content = Pick<ArtifactFacts, 'fields' | 'matches'> | null;

/** One command with its outcome, without the files and processes that would bring that outcome about. */
export interface Move {
  type: (typeof stepVerbs)[number] | 'create' | 'child';
  step?: string;
  inputs?: Record<string, string>;
  contents?: Record<string, Content>;
  /** The position of the command gate that fails. */
  failing?: number;
  verdict?: 'pass' | 'fail' | 'unsure';
  status?: TaskStatus;
  signature?: string;
  minutes?: number;
  /** The failure has been repeated until the step's counters are one short of their limits. */
  repeated?: true;
}

/** More failures than any bound that an author means. */
const COUNTLESS = 1_000_000;

export const commandKey = ({ check, run }: CommandGate) => check ?? showArgv(run ?? []);

/** One command gives one result in a step, however many of its gates run it. */
function runsOf({ gates }: Step, { failing }: Move, signature: string): Record<string, CommandRun> {
  const exits = new Map<string, number>();
  const runs = gates.flatMap((gate, position) => {
    if (gate.kind !== 'command') return [];
    const exit_code = exits.get(commandKey(gate)) ?? Number((gate.expect === 'fail') !== (position === failing));
    exits.set(commandKey(gate), exit_code);
    return [
      [position, { argv: gate.run ?? [commandKey(gate)], ending: 'exited', exit_code, ms: 0, signature }] as const,
    ];
  });
  return Object.fromEntries(runs);
}

function eventOf(workflow: Workflow, { context }: Snapshot, move: Move, serial: number): TaskEvent {
  const at = new Date(
    Date.parse(context.spent.since ?? '2000-01-01T00:00:00Z') + (move.minutes ?? 0) * 60_000,
  ).toISOString();
  const stamp = { at, by: 'model', via: 'model' };
  const step = workflow.steps.get(move.step ?? '');
  if (move.type === 'child')
    return { type: 'children.changed', ...stamp, children: { [`child-${serial}`]: move.status ?? 'done' } };
  if (!step)
    return {
      type: 'task.created',
      ...stamp,
      title: '',
      slug: '',
      workflow: { id: workflow.id, hash: '', kind: workflow.kind },
      inputs: move.inputs,
    };

  const record = recordOf(context, step.id);
  const signature = move.signature ?? `failure-${serial}`;
  const gate = pendingGate({ step: step.id, gates: step.gates }, context) ?? 0;
  // Every attempt is on changed code. A decision is about the work as it was handed in.
  const changed = { ...stamp, step: step.id, tree: { hash: `tree-${serial}` } };
  const handedIn = Object.entries(record.work?.artifacts ?? {}).map(([key, hash]) => [key, { hash }] as const);
  const same = { ...stamp, step: step.id, tree: record.work?.tree, artifacts: Object.fromEntries(handedIn) };
  const reason = 'A reason.';
  switch (move.type) {
    case 'complete':
    case 'create': {
      const artifacts = step.creates.map((key): [string, ArtifactFacts] => {
        const content = move.contents?.[key];
        return [
          key,
          content === null
            ? { hash: null, invalid: !workflow.artifacts.get(key)?.optional }
            : { hash: signature, ...content },
        ];
      });
      return {
        type: 'step.submitted',
        ...changed,
        artifacts: Object.fromEntries(artifacts),
        commands: runsOf(step, move, signature),
      };
    }
    case 'judge': {
      const verdict = move.verdict === 'fail' ? 'fail' : 'pass';
      return {
        type: 'step.judged',
        ...same,
        gate,
        verdict,
        confidence: move.verdict === 'unsure' ? 'low' : 'high',
        reviewed: [],
        findings: [],
        signature,
      };
    }
    case 'start':
      return { type: 'step.started', ...changed };
    case 'skip':
      return { type: 'step.skipped', ...changed, reason };
    case 'reopen':
      return { type: 'step.reopened', ...changed };
    case 'fail':
      return { type: 'step.failed', ...changed, artifacts: {}, reason, signature };
    case 'approve':
      return { type: 'step.approved', ...same, gate };
    case 'reject':
      return { type: 'step.rejected', ...same, reason };
    case 'waive':
      return { type: 'step.waived', ...same, gate: record.failure?.gate, reason };
    case 'retry':
      return { type: 'step.retried', ...same };
  }
}

function nearLimits(workflow: Workflow, snapshot: Snapshot, id: string): Snapshot {
  const { context } = snapshot;
  const attempts = Math.min(workflow.steps.get(id)?.max_attempts ?? 1, COUNTLESS) - 1;
  const { budget } = workflow.definition;
  const spent =
    attempts === COUNTLESS - 1 && budget
      ? { ...context.spent, attempts: budget.attempts ?? 0, ms: (budget.minutes ?? 0) * 60_000 }
      : context.spent;
  return {
    ...snapshot,
    context: { ...context, spent, steps: { ...context.steps, [id]: { ...recordOf(context, id), attempts } } },
  };
}

/** Plays a move on the real machine, as its command would. `serial` must differ for each move of one run. */
export function play(
  workflow: Workflow,
  before: Snapshot | undefined,
  move: Move,
  serial: number,
): { snapshot: Snapshot; objection?: Objection } {
  const actor = TaskActor.restore({ workflow, snapshot: before });
  const send = (event: TaskEvent) => (alreadyHolds(workflow, actor.snapshot, event) ? undefined : actor.send(event));
  const event = eventOf(workflow, actor.snapshot, move, serial);
  const objection = send(event);
  const step = workflow.steps.get(move.step ?? '');
  if (objection || !step || !('step' in event)) return { snapshot: actor.snapshot, objection };

  const { at, by, via } = event;
  const handedIn = () => {
    const { work } = recordOf(actor.snapshot.context, step.id);
    const artifacts = Object.entries(work?.artifacts ?? {}).map(
      ([key, hash]) => [key, { ...actor.snapshot.context.artifacts[key], hash }] as const,
    );
    return { at, by, via, step: step.id, tree: work?.tree, artifacts: Object.fromEntries(artifacts) };
  };
  if (move.type === 'waive') send({ type: 'step.submitted', ...handedIn(), commands: runsOf(step, move, '') });
  if (actor.snapshot.value.steps[step.id] === 'acting') send({ type: 'step.acted', ...handedIn() });
  return { snapshot: actor.snapshot };
}

export function playAtLimits(workflow: Workflow, before: Snapshot | undefined, move: Move, serial: number): Snapshot {
  return play(workflow, before && move.repeated ? nearLimits(workflow, before, move.step ?? '') : before, move, serial)
    .snapshot;
}

/** A move as the command that makes it, with its outcome as a comment. */
export function commandOf(workflow: Workflow, move: Move): string {
  const step = workflow.steps.get(move.step ?? '');
  const target = `<task> ${move.step ?? ''}`;
  const inputs = Object.entries(move.inputs ?? {}).flatMap(([name, value]) => ['--input', `${name}=${value}`]);
  const command = {
    create: `owl task create <title> ${showArgv(['--workflow', workflow.id, ...inputs])}`,
    child: 'owl task child create --parent <task> --title <title>',
    judge: `owl step verdict ${target} --verdict ${move.verdict === 'fail' ? 'fail' : 'pass'} --confidence ${move.verdict === 'unsure' ? 'low' : 'high'}`,
    approve: `owl approve ${target}`,
    reject: `owl reject ${target} --reason <why>`,
    skip: `owl step skip ${target} --reason <why>`,
    fail: `owl step fail ${target} --reason <why>`,
  }[move.type as string];
  const failing = step?.gates[move.failing ?? -1];
  const remarks = [
    ...Object.entries(move.contents ?? {}).flatMap(([key, content]) =>
      content
        ? [
            ...Object.entries(content.fields ?? {}).map(([field, value]) => `${key}.${field} is ${value}`),
            ...(content.matches ?? []).map((pattern) => `${key} matches ${pattern}`),
          ]
        : [`${key} is not written`],
    ),
    failing && `the gate "${describeGate(failing)}" fails`,
    move.type === 'child' && 'and the child is done',
    move.repeated && 'again and again',
  ].filter(Boolean);
  return (
    (command ?? `owl step ${move.type} ${target}`) +
    (remarks.length ? `  # ${remarks.join('; ').replace(/\s+/g, ' ')}` : '')
  );
}

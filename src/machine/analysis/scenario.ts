import type { Scenario, ScenarioEvent } from '../../generated/scenarios.js';
import { unknownName } from '../../workflow/check-references.js';
import { patternMatches } from '../../workflow/pattern.js';
import type { Finding, Path } from '../../workflow/problem.js';
import type { Step, Workflow } from '../../workflow/workflow.js';
import type { Snapshot } from '../state.js';
import type { Domains } from './choices.js';
import { explore } from './explore.js';
import { commandKey, type Content, type Move, play, stepVerbs } from './move.js';

/** What a move does to its step, as an author would say it. Starting and giving up are the same in every step, and are left out. */
function transitionOf(
  { type, step, verdict }: Move,
  before: Snapshot | undefined,
  after: Snapshot,
): string | undefined {
  if (!step || !before || ['start', 'fail', 'reopen', 'waive', 'retry'].includes(type)) return undefined;
  const status = after.value.steps[step];
  const isSentBack = status === 'pending' || status === 'ready' || status === 'running';
  return `${step}: ${type}${type === 'judge' ? ` ${verdict ?? 'pass'}` : ''} -> ${isSentBack ? 'sent back' : String(status)}`;
}

function transitionsOf(workflow: Workflow, move: Move, before: Snapshot | undefined, after: Snapshot): string[] {
  const decided = [...workflow.steps.values()].filter(
    ({ id, when }) =>
      when && (before?.value.steps[id] ?? 'pending') === 'pending' && after.value.steps[id] !== 'pending',
  );
  return [
    transitionOf(move, before, after) ?? [],
    decided.map(({ id }) => `${id}: when -> ${after.value.steps[id] === 'skipped' ? 'skipped' : 'ready'}`),
  ].flat();
}

/** Every transition of a step that some task can take. */
export function reachableTransitions(workflow: Workflow, domains: Domains): Set<string> {
  const edges = explore(workflow, domains).flatMap((state) => state.edges);
  return new Set(edges.flatMap(({ move, from, snapshot }) => transitionsOf(workflow, move, from.snapshot, snapshot)));
}

function contentsOf(workflow: Workflow, step: Step, event: ScenarioEvent): Record<string, Content> {
  const contents = step.creates.map((key): [string, Content] => {
    const passing = step.gates.flatMap((gate) =>
      gate.kind === 'artifact' && gate.artifact === key ? [[gate.field, gate.in[0]] as const] : [],
    );
    const fields = Object.fromEntries(
      [...passing, ...Object.entries(event.fields?.[key] ?? {})].map(([field, value]) => [field, String(value)]),
    );
    const matches = workflow.artifacts
      .get(key)
      ?.patterns.filter((pattern) => patternMatches(pattern, event.bodies?.[key] ?? ''));
    return [key, event.unwritten?.includes(key) ? null : { fields, matches }];
  });
  return Object.fromEntries(contents);
}

/** The move that an event asks for, or what is wrong with the event. */
function moveOf(workflow: Workflow, domains: Domains, event: ScenarioEvent, path: Path): Move | Finding {
  const [type, another] = [...stepVerbs, 'child' as const].filter((verb) => event[verb] !== undefined);
  if (!type || another)
    return { code: 'invalid_event', path, message: `An event has exactly one of: ${stepVerbs.join(', ')}, child.` };
  const { verdict, signature, minutes } = event;
  if (type === 'child') return { type, status: event.child, minutes };
  const step = workflow.steps.get(event[type] ?? '');
  const commands =
    step?.gates.map((gate) => (gate.kind === 'command' ? (gate.check ?? gate.run?.[0] ?? commandKey(gate)) : '')) ?? [];
  const named = [...Object.keys({ ...event.fields, ...event.bodies }), ...(event.unwritten ?? [])];
  const values = Object.entries(event.fields ?? {}).flatMap(([key, fields]) =>
    Object.entries(fields).map(([field, value]) => ({ key, field, value: String(value) })),
  );
  const [slip] = [
    ...unknownName('unknown_step', [...path, type], 'step', event[type] ?? '', workflow.steps.keys()),
    ...named.flatMap((key) => [
      ...unknownName('unknown_artifact', path, 'output of this step named', key, step?.creates ?? []),
    ]),
    ...values.flatMap(({ key, field, value }) => [
      ...unknownName('invalid_value', path, `${key}.${field} value`, value, domains[key]?.[field]?.values ?? [value]),
    ]),
    ...(event.failing
      ? unknownName(
          'unknown_gate',
          [...path, 'failing'],
          'command gate',
          event.failing === true ? (commands.find(Boolean) ?? 'to fail') : event.failing,
          commands.filter(Boolean),
        )
      : []),
  ];
  if (slip || !step) return slip ?? { code: 'unknown_step', path, message: 'The event names no step.' };
  const failing = commands.findIndex((name) => name !== '' && (event.failing === true || event.failing === name));
  return { type, step: step.id, verdict, signature, minutes, contents: contentsOf(workflow, step, event), failing };
}

function* unmet(
  workflow: Workflow,
  { value }: Snapshot,
  { expect = {}, task }: Pick<ScenarioEvent, 'expect' | 'task'>,
  path: Path,
): Generator<Finding> {
  for (const [id, status] of Object.entries(expect)) {
    yield* unknownName('unknown_step', [...path, 'expect', id], 'step', id, workflow.steps.keys());
    if (value.steps[id] !== status)
      yield {
        code: 'unexpected_state',
        path: [...path, 'expect', id],
        message: `Step ${id} is ${String(value.steps[id])}, not ${status}.`,
      };
  }
  if (task && value.task !== task)
    yield { code: 'unexpected_state', path: [...path, 'task'], message: `The task is ${value.task}, not ${task}.` };
}

/** Plays a scenario on the compiled machine, up to its first failure, and adds the transitions that it takes to `covered`. */
export function playScenario(
  workflow: Workflow,
  domains: Domains,
  scenario: Scenario,
  path: Path,
  covered: Set<string>,
): Finding | undefined {
  const declared = workflow.definition.inputs ?? {};
  const given = {
    ...Object.fromEntries(Object.entries(declared).map(([name, input]) => [name, input.default])),
    ...scenario.inputs,
  };
  for (const [name, value] of Object.entries(given)) {
    const [slip] = [
      ...unknownName('unknown_input', [...path, 'inputs', name], 'input', name, Object.keys(declared)),
      ...unknownName(
        'invalid_value',
        [...path, 'inputs', name],
        `${name} value`,
        String(value ?? ''),
        declared[name]?.enum?.map(String) ?? [String(value ?? '')],
      ),
    ];
    if (slip) return slip;
  }
  let serial = 0;
  const advance = (before: Snapshot | undefined, move: Move) => {
    const result = play(workflow, before, move, ++serial);
    for (const transition of result.objection ? [] : transitionsOf(workflow, move, before, result.snapshot))
      covered.add(transition);
    return result;
  };
  let { snapshot } = advance(undefined, {
    type: 'create',
    inputs: Object.fromEntries(Object.entries(given).map(([name, value]) => [name, String(value ?? '')])),
  });
  for (const [position, entry] of scenario.events.entries()) {
    for (const [inner, event] of [entry].flat().entries()) {
      const at = [...path, 'events', position, ...(Array.isArray(entry) ? [inner] : [])];
      const move = moveOf(workflow, domains, event, at);
      if ('code' in move) return move;
      const { objection, ...after } = advance(snapshot, move);
      ({ snapshot } = after);
      if (objection?.code !== event.refused) {
        const message = objection
          ? `It was refused with ${objection.code}: ${objection.message}`
          : `It was taken, and not refused with ${event.refused ?? ''}.`;
        return { code: 'unexpected_refusal', path: at, message };
      }
      const [failure] = unmet(workflow, snapshot, event, at);
      if (failure) return failure;
    }
  }
  const [failure] = unmet(workflow, snapshot, scenario, path);
  return failure;
}

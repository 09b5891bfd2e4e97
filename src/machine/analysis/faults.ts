import type { Finding, Path } from '../../workflow/problem.js';
import type { Workflow } from '../../workflow/workflow.js';
import { recordOf } from '../state.js';
import type { Domains } from './choices.js';
import { type Edge, explore, movesTo, type State } from './explore.js';
import { commandOf } from './move.js';
import { isHandedIn, usesOf } from './uses.js';

export interface Fault extends Finding {
  step: string;
  /** The shortest sequence of commands that shows it. */
  trace: string[];
}

export interface Proof {
  faults: Fault[];
  states: number;
  /** What the search could not decide before its bound. */
  unchecked: string[];
}

type Found = Omit<Fault, 'trace' | 'path'> & { path?: Path; edge: Edge | undefined };

const statusAfter = ({ snapshot }: Edge, id: string) => snapshot.value.steps[id] ?? 'pending';

function* missingArtifacts(workflow: Workflow, edges: Edge[]): Generator<Found> {
  for (const step of workflow.steps.values()) {
    for (const { artifact, how, path } of usesOf(workflow, step)) {
      const lacks = (edge: Edge) =>
        step.creates.includes(artifact)
          ? edge.move.step === step.id && edge.move.contents?.[artifact] === null
          : statusAfter(edge, step.id) === 'ready' && !isHandedIn(workflow, edge.snapshot.context, artifact);
      const edge = edges.find(lacks);
      const fix =
        how === 'publishes'
          ? 'Mark the rule "optional: true", or make the artifact certain.'
          : 'Give the step a matching "when", or make the artifact certain.';
      if (edge)
        yield {
          code: 'artifact_may_not_exist',
          step: step.id,
          path,
          edge,
          message: `Step ${step.id} ${how} "${artifact}", which may not exist by then. ${fix}`,
        };
    }
  }
}

function* unboundedLoops(edges: Edge[]): Generator<Found> {
  for (const edge of edges) {
    const { step = '', repeated } = edge.move;
    if (!repeated || statusAfter(edge, step) === 'stopped') continue;
    yield {
      code: 'unbounded_loop',
      step,
      edge,
      message: `Step ${step} can fail and be tried again without end. Lower its "max_attempts", or give the workflow a "budget".`,
    };
  }
}

/** The states from which the task can still be done, or about which the search knows too little. */
function hopefulStates(states: State[], edges: Edge[]): Set<State> {
  const sources = new Map<State, State[]>(states.map((state) => [state, []]));
  for (const { from, to } of edges) sources.get(to)?.push(from);
  const hopeful = new Set(states.filter(({ snapshot, unexplored }) => unexplored ?? snapshot?.value.task === 'done'));
  for (const state of hopeful) for (const source of sources.get(state) ?? []) hopeful.add(source);
  return hopeful;
}

/** Blames the first step that cannot be got past, among the states that lead nowhere. */
function* deadEnds(workflow: Workflow, states: State[], edges: Edge[]): Generator<Found> {
  const hopeful = hopefulStates(states, edges);
  const explained = new Set<State>();
  for (const state of states) {
    if (hopeful.has(state) || explained.has(state) || !state.snapshot) continue;
    const onward = new Set([state]);
    for (const reached of onward) for (const { to } of reached.edges) onward.add(to);
    for (const reached of onward) explained.add(reached);
    const settles = (id: string) =>
      [...onward].some(({ snapshot }) => snapshot && recordOf(snapshot.context, id).settled);
    const step = [...workflow.steps.values()].find(({ id, ancestors }) => !settles(id) && ancestors.every(settles));
    if (!step) continue;
    const arrival = [...onward].find(
      ({ snapshot }) => snapshot && step.ancestors.every((id) => recordOf(snapshot.context, id).settled),
    );
    const reason =
      arrival?.snapshot?.value.steps[step.id] === 'pending'
        ? 'it waits for children, and none is allowed. Name a workflow in "allowed_children".'
        : "nothing can pass all its gates. Compare them with each other, and with the values that the artifacts' types allow.";
    yield {
      code: 'cannot_finish',
      step: step.id,
      edge: (arrival ?? state).via,
      message: `The task cannot get past step ${step.id}: ${reason}`,
    };
  }
}

/** Model-checks a workflow's compiled machine, over every input and every outcome of every gate. */
export function prove(workflow: Workflow, domains: Domains): Proof {
  const states = explore(workflow, domains);
  const edges = states.flatMap((state) => state.edges);
  const isComplete = !states.some(({ unexplored }) => unexplored);
  const found = [...missingArtifacts(workflow, edges), ...unboundedLoops(edges), ...deadEnds(workflow, states, edges)];

  const stuck = new Set(found.flatMap(({ code, step }) => (code === 'cannot_finish' ? [step] : [])));
  const idle = [...workflow.steps.values()].filter(
    ({ id }) => !edges.some((edge) => statusAfter(edge, id) === 'ready'),
  );
  for (const { id, ancestors } of isComplete ? idle : []) {
    if (stuck.has(id) || ancestors.some((ancestor) => stuck.has(ancestor))) continue;
    const message = `Step ${id} can never run: its "when" is false for every input, and for every artifact that gets this far.`;
    found.push({
      code: 'step_never_runs',
      step: id,
      message,
      edge: edges.find((edge) => statusAfter(edge, id) === 'skipped'),
    });
  }

  const distinct = new Map(found.toReversed().map((fault) => [fault.message, fault]));
  const faults = [...distinct.values()]
    .reverse()
    .map(({ edge, path, ...fault }) => ({
      ...fault,
      path: path ?? ['steps', [...workflow.steps.keys()].indexOf(fault.step)],
      trace: movesTo(edge).map((move) => commandOf(workflow, move)),
    }));
  const unchecked = [
    `The search stopped at its bound, with ${states.filter(({ unexplored }) => unexplored).length} of ${states.length} states not followed to the end. Faults beyond them were not looked for.`,
    ...(idle.length
      ? [
          `It did not find out whether these steps can run: ${idle
            .slice(0, 20)
            .map(({ id }) => id)
            .join(', ')}${idle.length > 20 ? ` and ${idle.length - 20} more` : ''}.`,
        ]
      : []),
  ];
  return { faults, states: states.length, unchecked: isComplete ? [] : unchecked };
}

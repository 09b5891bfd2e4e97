import { getAdjacencyMap } from '@xstate/graph';
import { fromTransition } from 'xstate';
import type { Workflow } from '../../workflow/workflow.js';
import { type Snapshot, withRecord } from '../state.js';
import type { Domains } from './choices.js';
import { type Move, playAtLimits } from './move.js';
import { movesOf } from './moves.js';
import { stateKeyOf } from './state-key.js';

/** The bound on the search, in units of `costOf`. It is about five seconds' work, and the same on every machine. */
const EFFORT = 2_500_000;

/** An event has a fixed cost and one for each step, and a part of both again for each step that it moves. */
const costOf = (steps: number, moved: number) => (80 + steps) * (1 + moved / 5);

export interface Edge {
  from: State;
  move: Move;
  to: State;
  /** The exact state after the move, for which `to` stands. */
  snapshot: Snapshot;
}

export interface State {
  /** Undefined before the task is created. */
  snapshot: Snapshot | undefined;
  edges: Edge[];
  /** The last move of a shortest way here. */
  via?: Edge;
  /** The bound was reached before all of its moves were tried. */
  unexplored?: true;
}

/** Counters are taken to be below their limits, except in a move that is marked as repeated. */
function withoutCounters(snapshot: Snapshot, step = ''): Snapshot {
  const { spent } = snapshot.context;
  const context = withRecord(snapshot.context, step, { attempts: undefined, streak: undefined });
  return { ...snapshot, context: { ...context, spent: { ...spent, attempts: 0, ms: 0 } } };
}

/** The workflow as actor logic whose events are moves, and the options with which `@xstate/graph` walks it. */
export function modelOf(workflow: Workflow, domains: Domains) {
  const keyOf = stateKeyOf(workflow);
  const moves = movesOf(workflow, domains);
  const ids = [...workflow.steps.keys()];
  const cutShort = new Set<Snapshot | undefined>();
  const untried = new Set<Move>();
  let allowance = EFFORT;
  // Half is kept back from each state, so that one with countless moves does not end the search.
  let reserve = 0;
  let serial = 0;
  const logic = fromTransition((before: Snapshot | undefined, move: Move) => {
    if (allowance <= reserve) {
      cutShort.add(before);
      untried.add(move);
      return before;
    }
    const after = withoutCounters(playAtLimits(workflow, before, move, ++serial), move.step);
    const moved = ids.filter((id) => after.value.steps[id] !== (before?.value.steps[id] ?? 'pending'));
    allowance -= costOf(ids.length, moved.length);
    return after;
  }, undefined);
  const events = ({ context }: { context: Snapshot | undefined }) => {
    reserve = Math.max(allowance / 2, 0);
    const allowed: Move[] = [];
    for (const move of moves(context)) if (allowed.push(move) > reserve / costOf(ids.length, 0)) break;
    return allowed;
  };
  const keys = new WeakMap<Snapshot, string>();
  const serializeState = ({ context }: { context: Snapshot | undefined }) => {
    if (context && !keys.has(context)) keys.set(context, keyOf(context));
    return (context && keys.get(context)) ?? 'new';
  };
  return { logic, options: { events, serializeState }, cutShort, untried };
}

interface Reached {
  state: { context: Snapshot | undefined };
}

/** The states that the compiled machine can reach, the nearest first. */
export function explore(workflow: Workflow, domains: Domains): State[] {
  const { logic, options, cutShort, untried } = modelOf(workflow, domains);
  const nodes = Object.entries(
    getAdjacencyMap(logic, options) as unknown as Record<
      string,
      Reached & { transitions: Record<string, Reached & { event: Move }> }
    >,
  );
  const states = new Map(
    nodes.map(([key, { state }]): [string, State] => [
      key,
      { snapshot: state.context, edges: [], ...(cutShort.has(state.context) && { unexplored: true }) },
    ]),
  );
  for (const [key, { transitions }] of nodes) {
    const from = states.get(key);
    for (const { event: move, state } of Object.values(transitions)) {
      const to = states.get(options.serializeState(state));
      if (!from || !to || !state.context || untried.has(move)) continue;
      const edge = { from, move, to, snapshot: state.context };
      from.edges.push(edge);
      if (to.snapshot === state.context) to.via ??= edge;
    }
  }
  return [...states.values()];
}

export function movesTo(edge: Edge | undefined): Move[] {
  const moves: Move[] = [];
  for (let link = edge; link; link = link.from.via) moves.unshift(link.move);
  return moves;
}

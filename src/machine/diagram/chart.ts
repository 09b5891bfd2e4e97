import { type DirectedGraphNode, toDirectedGraph } from '@xstate/graph';
import { type AnyTransitionDefinition, createMachine } from 'xstate';
import type { MachineDefinition, Transition } from '../definition.js';

export interface ChartEdge extends Pick<Transition, 'guard'> {
  from: string;
  /** Absent where the transition leaves the state as it is. */
  to?: string;
  /** Absent where the transition is taken as soon as its guard holds. */
  event?: string;
  actions: NonNullable<Transition['actions']>;
}

/** The task, or one step. An edge that starts at none of its states applies in all of them. */
export interface ChartRegion {
  id: string;
  description?: string;
  initial: string;
  states: string[];
  edges: ChartEdge[];
}

export interface Chart {
  task: ChartRegion;
  steps: ChartRegion[];
}

function edgesOf({ stateNode, edges }: DirectedGraphNode): ChartEdge[] {
  // `toDirectedGraph` leaves out the transitions that have no event.
  const transitions: AnyTransitionDefinition[] = [...(stateNode.always ?? []), ...edges.map((edge) => edge.transition)];
  return transitions.map(({ target, eventType, guard, actions }) => ({
    from: stateNode.key,
    to: target?.[0]?.key,
    event: (eventType as string) || undefined,
    guard: guard as ChartEdge['guard'],
    actions: actions as ChartEdge['actions'],
  }));
}

function regionOf(node: DirectedGraphNode): ChartRegion {
  const { key, description, config } = node.stateNode;
  return {
    id: key,
    description,
    initial: config.initial as string,
    states: node.children.map(({ stateNode }) => stateNode.key),
    edges: [...edgesOf(node).map((edge) => ({ ...edge, from: '' })), ...node.children.flatMap(edgesOf)],
  };
}

/** The states and transitions that XState finds in a compiled definition. */
export function chartOf(definition: MachineDefinition): Chart {
  const { children } = toDirectedGraph(createMachine(definition as never));
  const [task, steps] = children as [DirectedGraphNode, DirectedGraphNode];
  return { task: regionOf(task), steps: steps.children.map(regionOf) };
}

type Call = NonNullable<ChartEdge['guard']> | ChartEdge['actions'][number];
type Params<Name> = Extract<Call, { type: Name; params: unknown }>['params'];

/** What a region passes to a guard or an action, if it has one of this name. */
export function paramsOf<Name extends Call['type']>({ edges }: ChartRegion, name: Name): Params<Name> | undefined {
  for (const { guard, actions } of edges) {
    const call = guard?.type === name ? guard : actions.find(({ type }) => type === name);
    if (call) return 'params' in call ? (call.params as never) : undefined;
  }
  return undefined;
}

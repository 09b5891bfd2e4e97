// The one call to dagre, whose own type declarations do not resolve under Node's module rules.
import * as dagre from '@dagrejs/dagre';
import type { Point } from './shapes.js';

interface Size {
  width: number;
  height: number;
}

/** A size, with the position of its middle. */
export type Spot = Size & Point;

interface Settings {
  rankdir?: 'LR';
  ranksep: number;
  nodesep: number;
  edgesep: number;
}

interface Graph {
  setGraph(settings: Settings): void;
  setNode(id: string, size: Size): void;
  setEdge(from: string, to: string, label: object, name: string): void;
}

const { Graph, layout } = dagre as unknown as {
  Graph: new (options: { multigraph: true }) => Graph;
  layout: (graph: Graph) => void;
};

export interface Arrangement extends Size {
  nodes: Map<string, Spot>;
  /** In the order given, each with its label's spot if it has a label. */
  edges: (Spot & { points: Point[] })[];
}

export function arrange(
  nodes: (Size & { id: string })[],
  edges: { from: string; to: string; size?: Size }[],
  settings: Settings,
): Arrangement {
  const graph = new Graph({ multigraph: true });
  const whole = { ...settings };
  const spots = new Map(nodes.map(({ id, width, height }) => [id, { width, height }]));
  const links = edges.map(({ from, to, size }) => ({ from, to, label: { ...size, ...(size && { labelpos: 'c' }) } }));
  graph.setGraph(whole);
  // dagre puts first what it is given last, and writes its results into the objects that it is given.
  for (const [id, spot] of [...spots].reverse()) graph.setNode(id, spot);
  for (const [name, { from, to, label }] of links.toReversed().entries()) graph.setEdge(from, to, label, String(name));
  layout(graph);
  return { ...whole, nodes: spots, edges: links.map(({ label }) => label) } as unknown as Arrangement;
}

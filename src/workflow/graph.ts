interface Node {
  id: string;
  requires?: string[];
}

/** For each node, all that it requires directly or not, the nearest first. A node on a cycle is its own ancestor. */
export function ancestry(nodes: readonly Node[]): Map<string, string[]> {
  const requires = new Map(nodes.map((node) => [node.id, node.requires ?? []]));
  return new Map(
    nodes.map((node) => {
      const found = new Set(node.requires);
      for (const id of found) for (const further of requires.get(id) ?? []) found.add(further);
      return [node.id, [...found]];
    }),
  );
}

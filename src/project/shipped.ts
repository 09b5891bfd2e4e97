import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkflowDefinition } from '../generated/workflow.js';
import { shippedPath } from '../installation.js';
import { parseYaml } from '../workflow/yaml.js';
import { readText } from './files.js';

/** The workflows that `owl init` installs. */
export const CORE_WORKFLOWS = ['feature', 'composite_feature'];

/** Every file under a folder, by its path from there. */
export function filesIn(folder: string): Map<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return new Map(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name.replaceAll('\\', '/'), readText(join(folder, name)) ?? '']),
  );
}

export interface Shipment {
  /** By their paths in the control role. */
  files: Map<string, string>;
  types: string[];
  steps: string[];
}

/** Shipped workflows, with the artifact types that they use. */
export function shipmentOf(workflows: string[]): Shipment {
  const files = new Map<string, string>();
  const copy = (from: string, to: string) => {
    for (const [name, text] of filesIn(shippedPath(from))) files.set(`${to}/${name}`, text);
  };
  for (const id of workflows) copy(`machines/${id}`, `workflows/${id}`);
  const definitions = workflows.map(
    (id) => parseYaml(files.get(`workflows/${id}/workflow.yaml`) ?? '').value as WorkflowDefinition,
  );
  const types = [
    ...new Set(definitions.flatMap(({ artifacts = {} }) => Object.values(artifacts).map(({ type }) => type))),
  ];
  for (const id of types) copy(`seeds/artifacts/${id}`, `artifacts/${id}`);
  return { files, types, steps: [...new Set(definitions.flatMap(({ steps }) => steps.map(({ id }) => id)))] };
}

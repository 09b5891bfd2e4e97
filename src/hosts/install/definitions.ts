import { existsSync } from 'node:fs';
import type { WorkflowDefinition } from '../../generated/workflow.js';
import { shippedPath } from '../../installation.js';
import { inside, portable } from '../../project/containment.js';
import { readText } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { Registry, shippedWorkflows } from '../../project/registry.js';
import { shipmentOf } from '../../project/shipped.js';
import { parseYaml } from '../../workflow/yaml.js';
import type { Plan } from './plan.js';

const overlayStub = (step: string) =>
  `<!-- Text outside this comment is added to the prompt of every "${step}" step. -->\n`;

const local = ({ root, roles }: Project, path: string) => portable(root, inside(roles.control, path));

/** The shipped workflows that Owl put into a project, and that are still registered there. */
export function installedWorkflows({ recorded }: Plan, project: Project): string[] {
  const registry = new Registry(project, 'workflows');
  const paths = Object.keys(recorded.files);
  const isRecorded = (id: string) => paths.some((path) => path.startsWith(`${local(project, `workflows/${id}`)}/`));
  // An uninstall takes a workflow's files, and leaves its entry in a registry that the user has added to.
  return shippedWorkflows().filter(
    (id) => registry.entries.has(id) && (isRecorded(id) || !existsSync(registry.locate(id).path)),
  );
}

/** A shipped workflow and, at any depth, those that its children may use. */
export function withChildWorkflows(id: string): string[] {
  const family = new Set([id]);
  for (const member of family) {
    const text = readText(shippedPath(`machines/${member}/workflow.yaml`)) ?? '';
    for (const child of (parseYaml(text).value as WorkflowDefinition).allowed_children ?? []) family.add(child);
  }
  return [...family];
}

/** Plans shipped workflows with their artifact types, their overlays and their entries in the registries. */
export function planDefinitions(plan: Plan, project: Project, workflows: string[]): void {
  const { files, types, steps } = shipmentOf(workflows);
  for (const [kind, ids] of [
    ['workflows', workflows],
    ['artifacts', types],
  ] as const) {
    const registry = new Registry(project, kind);
    plan.seed(portable(project.root, registry.path), undefined, registry.registering(ids));
  }
  for (const [path, text] of files) plan.file(local(project, path), text);
  for (const step of steps) plan.seed(local(project, `overlays/${step}.md`), overlayStub(step));
}

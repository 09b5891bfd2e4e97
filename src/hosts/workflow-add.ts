import { OwlError } from '../errors.js';
import { suggest } from '../nearest.js';
import { operation } from '../operations/operation.js';
import { configPath } from '../project/config.js';
import { portable } from '../project/containment.js';
import { withValue } from '../project/documents.js';
import { readText } from '../project/files.js';
import { openProject, type Project } from '../project/project.js';
import { Registry, shippedWorkflows } from '../project/registry.js';
import { dry_run } from './fields.js';
import { outcomeOf } from './install/apply.js';
import { installedWorkflows, planDefinitions, withChildWorkflows } from './install/definitions.js';
import { refuseDowngrade } from './install/manifest.js';
import { Plan } from './install/plan.js';
import { changeProject } from './install/project.js';
import { projectSite } from './install/site.js';

/** A workflow is switched off by its entry in the registry, or by a list in the config that leaves it out. */
function planEnabling(plan: Plan, { root, config }: Project, registry: Registry, ids: string[]): void {
  const revise = (path: string, text: string) => plan.seed(portable(root, path), undefined, text);
  const { enabled } = config.settings.workflows;
  if (enabled.length > 0 && ids.some((id) => !enabled.includes(id))) {
    const path = configPath(root);
    const keys = ['settings', 'workflows', 'enabled'];
    revise(path, withValue(readText(path) ?? '', path, keys, [...new Set([...enabled, ...ids])]));
  }
  const off = ids.filter((id) => registry.entries.get(id)?.enabled === false);
  if (off.length === 0) return;
  const start = registry.registering(ids) ?? readText(registry.path) ?? '';
  revise(
    registry.path,
    off.reduce((text, id) => withValue(text, registry.path, ['workflows', id, 'enabled'], null), start),
  );
}

function planAddition(project: Project, id: string): Plan {
  const plan = new Plan(projectSite(project.root));
  refuseDowngrade(plan.recorded);
  // Nothing else is planned, so all else stays on record as it is.
  Object.assign(plan.manifest, structuredClone(plan.recorded));
  const registry = new Registry(project, 'workflows');
  const installed = installedWorkflows(plan, project);
  const family = withChildWorkflows(id);
  const own = family.filter((member) => registry.entries.has(member) && !installed.includes(member));
  for (const member of own) plan.pass(portable(project.root, registry.locate(member).path), 'it was there already');
  planEnabling(plan, project, registry, family);
  planDefinitions(
    plan,
    project,
    family.filter((member) => !own.includes(member)),
  );
  return plan.close(plan.recorded.hosts);
}

export default operation({
  summary: 'Install and enable a workflow that Owl ships, with its artifact types.',
  description: 'The workflows of its children come with it. Files that you wrote or edited are kept.',
  access: 'writes',
  input: { workflow: { type: 'string', required: true, about: 'One from `owl workflow list --all`.' }, dry_run },
  async run(session, { workflow: id, dry_run }) {
    const available = shippedWorkflows();
    if (!available.includes(id))
      throw new OwlError('unknown_workflow', `Owl ships no workflow "${id}". ${suggest(id, available)}`, {
        fix: 'owl workflow list --all',
        details: { available },
      });
    const { project } = session;
    // The config is read again under the lock, since another addition may have changed it.
    const applied = await changeProject(session, project, dry_run, async () =>
      planAddition(openProject(project.root), id),
    );
    return { id, workflows: withChildWorkflows(id), ...outcomeOf([applied], dry_run) };
  },
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hashText } from '../../hash.js';
import type { Session } from '../../operations/session.js';
import { configPath, CONTROL } from '../../project/config.js';
import { inside, portable } from '../../project/containment.js';
import { gitRules, handiworkPath, MANIFEST, readHandiwork } from '../../project/installed.js';
import type { Project } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import { CORE_WORKFLOWS } from '../../project/shipped.js';
import { Checkout } from '../../store/filesystem/checkout.js';
import { renderIndex } from '../../store/filesystem/task-index.js';
import { uncommittedPaths } from '../../system/commit.js';
import type { Host, Settings } from '../host.js';
import { skillsOf } from '../profiles.js';
import { renderPrompts } from '../render.js';
import { type Applied, applyChanges, backupName } from './apply.js';
import { installedWorkflows, planDefinitions } from './definitions.js';
import type { Change, Plan } from './plan.js';
import { passExposed, planExclusion } from './privacy.js';
import { EXCLUDE } from './site.js';

/** Several hosts may want entries in one file. */
function byFile(all: Settings[]): Settings[] {
  const files = new Map<string, Settings>();
  for (const settings of all)
    files.set(settings.path, {
      ...settings,
      entries: [...(files.get(settings.path)?.entries ?? []), ...settings.entries],
    });
  return [...files.values()];
}

export function planGitRules(plan: Plan, project: Project): void {
  const rules = gitRules(project).map(([file, lines]) => ({
    path: portable(project.root, file),
    entries: lines.map((value) => ({ value })),
  }));
  for (const settings of byFile(rules)) plan.settings(settings);
}

async function planHosts(plan: Plan, { root, config: { settings } }: Project, hosts: Host[]): Promise<void> {
  const skills = skillsOf(settings.agent_profile, settings.agent_skills);
  const files = new Map(
    hosts.flatMap((host) => [
      ...(settings.agent_scope === 'global' ? [] : renderPrompts(host, 'project', skills)),
      ...Object.entries(host.files?.() ?? {}),
    ]),
  );
  const pathOf = ({ path, or, personal }: Settings) =>
    (settings.private && personal) || (or && existsSync(join(root, or)) && !plan.recorded.shared[path] ? or : path);
  const shared = byFile(hosts.flatMap((host) => host.settings.map((file) => ({ ...file, path: pathOf(file) }))));
  if (settings.private)
    await passExposed(
      plan,
      [...files.keys()],
      shared.map(({ path }) => path),
    );
  for (const [path, text] of files) plan.file(path, text);
  for (const file of shared) plan.settings(file);
}

/** Plans all that a project holds of Owl's. `config` is the config's text, where that is to change. */
export async function planProject(plan: Plan, project: Project, hosts: Host[], config?: string): Promise<Plan> {
  const { root, roles } = project;
  plan.seed(portable(root, configPath(root)), undefined, config);
  plan.cache(portable(root, roles.index), renderIndex([], []));
  const keep = portable(root, inside(roles.docs, '.keep'));
  if (!project.config.settings.private)
    plan.seed(keep, plan.recorded.seeds[keep] && existsSync(roles.docs) ? undefined : '');
  planGitRules(plan, project);
  planDefinitions(plan, project, [...new Set([...CORE_WORKFLOWS, ...installedWorkflows(plan, project)])]);
  await planHosts(plan, project, hosts);
  plan.dropRest(EXCLUDE);
  if (project.config.settings.private) planExclusion(plan, { control: true });
  else if (plan.recorded.shared[EXCLUDE]) plan.settings({ path: EXCLUDE, entries: [] });
  return plan.close(hosts.map(({ name }) => name));
}

/** Notes which of the hosts' files hold no uncommitted work but Owl's, so that a task's commit can take them along. */
async function handiworkAfter({ changes, manifest, recorded }: Plan, project: Project): Promise<string> {
  const handiwork = readHandiwork(project);
  const shares = { ...recorded.shared, ...manifest.shared };
  const ofHosts = changes
    .filter(
      ({ path }) => !path.startsWith(`${CONTROL}/`) && (shares[path] ?? manifest.files[path] ?? recorded.files[path]),
    )
    .map((change) => ({ ...change, real: portable(project.root, change.file) }));
  const doubtful = ofHosts.filter(
    ({ path, real, before }) => shares[path] && before !== undefined && handiwork[real] !== hashText(before),
  );
  const repository = findRepository(project.root);
  const dirty = repository && doubtful.length > 0 ? await uncommittedPaths(repository) : undefined;
  for (const change of ofHosts) {
    if (doubtful.includes(change) && (dirty?.includes(change.real) ?? true)) continue;
    handiwork[change.real] = change.text === undefined ? null : hashText(change.text);
  }
  return JSON.stringify(handiwork);
}

/** The manifest goes last, so that an uninstall that is cut short can be run again. */
const dropsManifest = ({ path, text }: Change) => path === MANIFEST && text === undefined;

/** Makes a plan and, unless this is a dry run, applies it as one transaction. */
export async function changeProject(
  session: Session,
  project: Project,
  dryRun: boolean | undefined,
  makePlan: () => Promise<Plan>,
): Promise<Applied> {
  const backup = join(project.roles.local_state, backupName(session.stamp().at));
  // Taking the lock makes .owl/, which neither a dry run nor a refusal may leave behind.
  const first = dryRun || !existsSync(project.roles.local_state) ? await makePlan() : undefined;
  if (first && dryRun) return { plan: first, backup };
  const isNew = !existsSync(configPath(project.root));
  const applied = await new Checkout(project).change(async (write) => {
    // Another init may have finished while this one waited for the lock.
    const plan = first && isNew && !existsSync(configPath(project.root)) ? first : await makePlan();
    if (!project.config.settings.private) write(handiworkPath(project), await handiworkAfter(plan, project));
    // Git's folder may lie outside the project, where the journal does not reach.
    const exclusion = plan.changes.filter(({ path }) => path === EXCLUDE);
    applyChanges(plan, exclusion, backup);
    const rest = plan.changes.filter((change) => !exclusion.includes(change) && !dropsManifest(change));
    applyChanges(plan, rest, backup, write);
    return { plan, backup };
  });
  applyChanges(applied.plan, applied.plan.changes.filter(dropsManifest), backup);
  return applied;
}

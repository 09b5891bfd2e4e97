import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { operation } from '../operations/operation.js';
import { configPath } from '../project/config.js';
import { isWithin, portable } from '../project/containment.js';
import { namesIn } from '../project/files.js';
import { MANIFEST } from '../project/installed.js';
import type { Project } from '../project/project.js';
import { dry_run, scope } from './fields.js';
import { hostsNamed } from './hosts.js';
import { outcomeOf, removeUpward } from './install/apply.js';
import { applyHome, planHome } from './install/home.js';
import { install } from './install/install.js';
import { Plan } from './install/plan.js';
import { planExclusion } from './install/privacy.js';
import { changeProject, planGitRules } from './install/project.js';
import { hasTasks } from './install/settings.js';
import { EXCLUDE, projectSite } from './install/site.js';

/** Whether the plan leaves anything in the control folder that git would see. */
function leavesControl({ changes }: Plan, { root, roles }: Project): boolean {
  const gone = new Set([MANIFEST, ...changes.filter(({ text }) => text === undefined).map(({ path }) => path)]);
  return readdirSync(roles.control, { recursive: true, encoding: 'utf8' })
    .map((name) => join(roles.control, name))
    .some((file) => !isWithin(roles.local_state, file) && !gone.has(portable(root, file)) && statSync(file).isFile());
}

function planRemoval(plan: Plan, project: Project): Plan {
  const { root, roles } = project;
  const keepsTasks = hasTasks(project);
  if (keepsTasks) {
    // The config says where the tasks are, and git needs its rules to merge them.
    plan.seed(portable(root, configPath(root)), undefined);
    planGitRules(plan, project);
  } else plan.discard(portable(root, roles.index), { isCache: true });
  plan.dropRest(EXCLUDE);
  if (plan.recorded.shared[EXCLUDE])
    planExclusion(plan, { control: keepsTasks || plan.kept.length > 0 || leavesControl(plan, project) });
  return plan.close([]);
}

function clearLocalState({ root, roles: { local_state } }: Project): void {
  const stays = existsSync(join(local_state, 'backup')) ? ['backup', '.gitignore'] : [];
  for (const name of namesIn(local_state)) if (!stays.includes(name)) removeUpward(root, join(local_state, name));
}

export default operation({
  summary: 'Remove what Owl installed. Tasks, documents and all that you edited stay.',
  description: "A host's settings lose Owl's entries and nothing else.",
  access: 'writes',
  input: {
    agent: { type: 'strings', about: 'Remove only what was installed for this host.' },
    force: { type: 'boolean', about: 'Also remove shipped files and entries that you edited, after backing them up.' },
    dry_run,
    scope,
  },
  async run(session, { agent, scope, ...input }) {
    const dropped = agent && hostsNamed(agent).map(({ name }) => name);
    const choose = (present: string[] = []) =>
      hostsNamed(present).flatMap(({ name }) => (dropped && !dropped.includes(name) ? name : []));
    if (scope === 'global') {
      const home = planHome(session, input.force, choose);
      if (!input.dry_run) applyHome(home);
      return { ...outcomeOf([home], input.dry_run), left: [] };
    }
    if (dropped) {
      const { check, in_git, ...outcome } = await install(session, session.root, { ...input, choose });
      return { ...outcome, left: [] };
    }
    const { project } = session;
    const { root, roles } = project;
    const applied = await changeProject(session, project, input.dry_run, async () =>
      planRemoval(new Plan(projectSite(root), input.force), project),
    );
    const keepsTasks = hasTasks(project);
    if (!input.dry_run && !keepsTasks) clearLocalState(project);
    const left = keepsTasks ? [roles.tasks, roles.docs, join(roles.control, 'machines'), configPath(root)] : [];
    return {
      ...outcomeOf([applied], input.dry_run),
      left: left.filter((path) => existsSync(path)).map((path) => portable(root, path)),
    };
  },
});

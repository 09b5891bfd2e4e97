import type { Session } from '../../operations/session.js';
import { portable } from '../../project/containment.js';
import { findRepository } from '../../project/repository.js';
import { detectTestCommand } from '../../project/test-command.js';
import { skillsOf } from '../profiles.js';
import { outcomeOf } from './apply.js';
import { applyHome, planHome, shadowingNotes } from './home.js';
import { refuseDowngrade } from './manifest.js';
import { Plan } from './plan.js';
import { changeProject, planProject } from './project.js';
import { configure, type Wishes } from './settings.js';
import { projectSite } from './site.js';

/** Brings a project, and the home folder if its skills are kept there, to what this Owl ships for its hosts. */
export async function install(
  session: Session,
  root: string,
  { force, dry_run, ...wishes }: Wishes & { force?: boolean; dry_run?: boolean },
) {
  const detected = detectTestCommand(root);
  const { project, hosts, before, text } = await configure(root, wishes, detected?.argv);
  const { settings } = project.config;
  const agents = hosts.map(({ name }) => name);
  const skills = skillsOf(settings.agent_profile, settings.agent_skills);
  const home =
    settings.agent_scope === 'global' ? [planHome(session, force, (present) => [...present, ...agents], skills)] : [];
  const applied = await changeProject(session, project, dry_run, () => {
    const plan = new Plan(projectSite(root), force);
    if (!force) refuseDowngrade(plan.recorded);
    if (before && before.roles.index !== project.roles.index)
      plan.discard(portable(root, before.roles.index), { isCache: true });
    return planProject(plan, project, hosts, text);
  });
  if (!dry_run) home.forEach(applyHome);

  const newcomers = hosts.filter(({ name }) => !applied.plan.recorded.hosts.includes(name));
  const { test } = settings.checks;
  return {
    root,
    agents,
    private: settings.private ?? false,
    ...outcomeOf([applied, ...home], dry_run),
    notes: [
      ...newcomers.flatMap(({ title, note }) => (note ? `${title}: ${note}` : [])),
      ...shadowingNotes(session, root, hosts),
    ],
    check: {
      name: 'test',
      argv: test ?? null,
      from: before ? undefined : detected?.from,
      suggested: test ? undefined : detected?.argv,
    },
    in_git: findRepository(root) !== undefined,
  };
}

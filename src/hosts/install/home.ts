import { dirname, join } from 'node:path';
import type { Session } from '../../operations/session.js';
import type { Host } from '../host.js';
import { hostsNamed } from '../hosts.js';
import { OPTIONAL_SKILLS } from '../profiles.js';
import { renderPrompts } from '../render.js';
import { type Applied, applyChanges, backupName } from './apply.js';
import { refuseDowngrade } from './manifest.js';
import { Plan } from './plan.js';
import { homeSite, readOwn, shownAt } from './site.js';

/**
 * Plans the skills and commands in the home folder. `choose` gets the hosts that have them there now.
 * `added` joins the optional skills that are there, since other projects may rely on those.
 */
export function planHome(
  session: Session,
  force: boolean | undefined,
  choose: (present: string[]) => string[],
  added: string[] = [],
): Applied {
  const site = homeSite(session.env);
  const plan = new Plan(site, force);
  const hosts = hostsNamed(choose(plan.recorded.hosts));
  if (hosts.length > 0 && !force) refuseDowngrade(plan.recorded);
  const paths = Object.keys(plan.recorded.files);
  const skills = [...added, ...OPTIONAL_SKILLS.filter((name) => paths.some((path) => path.includes(`/${name}/`)))];
  for (const host of hosts) for (const [path, text] of renderPrompts(host, 'global', skills)) plan.file(path, text);
  plan.dropRest();
  plan.close(hosts.map(({ name }) => name));
  return { plan, backup: join(site.root, dirname(site.manifest), backupName(session.stamp().at)) };
}

/** The store's journal serves only a project. Here each file is replaced in one step, and a rerun finishes the rest. */
export function applyHome({ plan, backup }: Applied): void {
  applyChanges(plan, plan.changes, backup);
}

/** Some hosts prefer a skill in the home folder to the project's, or choose by chance. */
export function shadowingNotes(session: Session, root: string, hosts: Host[]): string[] {
  const site = homeSite(session.env);
  const notes = hosts.flatMap(({ skills }) => {
    const [there, here] = [join(site.root, skills.global), join(root, skills.project)].map((folder) =>
      readOwn(join(folder, 'owl-orchestrator', 'SKILL.md')),
    );
    return there && here && there !== here
      ? `${shownAt(site, skills.global)} holds other versions of Owl's skills, which a host may prefer. Run: owl upgrade --scope global`
      : [];
  });
  return [...new Set(notes)];
}

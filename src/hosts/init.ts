import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { operation } from '../operations/operation.js';
import { CONTROL } from '../project/config.js';
import { isWithin } from '../project/containment.js';
import { foldersUpFrom, worktreeAround } from '../project/project.js';
import { findRepository } from '../project/repository.js';
import { dry_run, scope } from './fields.js';
import { hostNames, hostsNamed } from './hosts.js';
import { outcomeOf } from './install/apply.js';
import { applyHome, planHome } from './install/home.js';
import { install } from './install/install.js';
import { homeSite, realPath } from './install/site.js';
import { OPTIONAL_SKILLS, PROFILES, skillsOf } from './profiles.js';

/** From a subfolder it is the project around it, unless a git repository begins in between. */
export function rootFor(cwd: string, given: string | undefined): string {
  const start = realPath(resolve(cwd, given ?? '.'));
  const around =
    given === undefined ? [...foldersUpFrom(start)].find((folder) => existsSync(join(folder, CONTROL))) : undefined;
  return (
    worktreeAround(start)?.root ?? (around && isWithin(findRepository(start)?.top ?? around, around) ? around : start)
  );
}

export default operation({
  summary: 'Set up Owl in a project, and for the agents that work in it. Files that you edited are kept.',
  description: 'On a terminal, it asks which agents if none is named or remembered. Elsewhere the default is claude.',
  access: 'writes',
  input: {
    agent: {
      type: 'strings',
      about: `A host to add, or several with commas between: ${hostNames.join(', ')}. "both" is claude and opencode.`,
    },
    scope: { ...scope, about: 'Whether skills and commands go into the project, the default, or the home folder.' },
    profile: {
      type: 'string',
      choices: PROFILES,
      about: 'Which skills to install for work that needs no task. The default is core.',
    },
    skill: { type: 'strings', about: `A skill to add to the profile's: ${OPTIONAL_SKILLS.join(', ')}.` },
    private: { type: 'boolean', about: "Keep all of Owl's files, tasks and documents out of git, in this clone." },
    force: {
      type: 'boolean',
      about:
        'Restore the files that Owl ships, after backing up any that were edited. Settings, overlays and tasks are kept.',
    },
    dry_run,
  },
  async run(session, { agent, ...input }) {
    const root = rootFor(session.cwd, session.options.root);
    const added = agent && hostsNamed(agent).map(({ name }) => name);
    if (input.scope !== 'global' || root !== homeSite(session.env).root)
      return install(session, root, {
        ...input,
        choose: (present) => [...(present ?? (added ? [] : ['claude'])), ...(added ?? [])],
      });
    // A project in the home folder would take in every folder below it.
    const agents = added ?? ['claude'];
    const home = planHome(
      session,
      input.force,
      (present) => [...present, ...agents],
      skillsOf(input.profile, input.skill),
    );
    if (!input.dry_run) applyHome(home);
    return {
      root,
      agents,
      private: false,
      ...outcomeOf([home], input.dry_run),
      notes: [],
      check: undefined,
      in_git: false,
    };
  },
});

import { suggest } from '../nearest.js';
import { invalid } from '../operations/operation.js';

const core = ['owl-clarify', 'owl-purpose'];
const dev = [...core, 'owl-diagrams', 'owl-skill-creator'];
const research = [...core, 'owl-thinking'];

/** The skills that need no task. Every other shipped skill drives Owl, and is always installed. */
export const OPTIONAL_SKILLS = [...new Set([...dev, ...research])];

const profiles = { core, dev, research, all: OPTIONAL_SKILLS };

export type Profile = keyof typeof profiles;

export const PROFILES = Object.keys(profiles) as Profile[];

/** The optional skills behind names as people type them: with or without `owl-`, and with commas between. */
export function skillsNamed(names: string[]): string[] {
  const skills = names.flatMap((list) => list.split(',')).map((name) => `owl-${name.trim().replace(/^owl-/, '')}`);
  const unknown = skills.find((skill) => !OPTIONAL_SKILLS.includes(skill));
  if (unknown)
    throw invalid(
      `Owl has no optional skill "${unknown}". ${suggest(unknown, OPTIONAL_SKILLS)}`,
      `In --skill and settings.agent_skills, choose from: ${OPTIONAL_SKILLS.join(', ')}.`,
    );
  return [...new Set(skills)];
}

export function skillsOf(profile: Profile = 'core', further: string[] = []): string[] {
  return [...profiles[profile], ...skillsNamed(further)];
}

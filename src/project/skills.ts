import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const SKILL_FILE = 'SKILL.md';

/** Where agent hosts look for skills. */
const IN_PROJECT = ['.claude', '.agents', '.codex', '.gemini', '.opencode', '.github', '.cursor'];
const IN_HOME = ['.claude', '.agents', '.codex', '.gemini', '.config/opencode', '.copilot', '.cursor'];

/** Every installed copy of a skill, the project's first. */
export function findSkill(root: string, env: NodeJS.ProcessEnv, name: string): string[] {
  return [
    ...IN_PROJECT.map((folder) => join(root, folder)),
    ...IN_HOME.map((folder) => join(env.HOME || homedir(), folder)),
  ]
    .map((folder) => join(folder, 'skills', name, SKILL_FILE))
    .filter((file) => existsSync(file));
}

/** The first of `names` that is installed, and those that were passed over for it. */
export function chooseSkill(
  root: string,
  env: NodeJS.ProcessEnv,
  names: string[],
): { skill: string | null; path?: string; missing: string[] } {
  for (const [position, skill] of names.entries()) {
    const [path] = findSkill(root, env, skill);
    if (path) return { skill, path, missing: names.slice(0, position) };
  }
  return { skill: null, missing: names };
}

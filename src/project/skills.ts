import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where agent hosts look for skills. */
const IN_PROJECT = ['.claude', '.agents', '.codex', '.gemini', '.opencode', '.github', '.cursor'];
const IN_HOME = ['.claude', '.agents', '.codex', '.gemini', '.config/opencode', '.copilot', '.cursor'];

/** The first of `names` that is installed, and those that were passed over for it. */
export function chooseSkill(
  root: string,
  env: NodeJS.ProcessEnv,
  names: string[],
): { skill: string | null; path?: string; missing: string[] } {
  const folders = [
    ...IN_PROJECT.map((folder) => join(root, folder)),
    ...IN_HOME.map((folder) => join(env.HOME || homedir(), folder)),
  ];
  for (const [position, skill] of names.entries()) {
    const path = folders.map((folder) => join(folder, 'skills', skill, 'SKILL.md')).find((file) => existsSync(file));
    if (path) return { skill, path, missing: names.slice(0, position) };
  }
  return { skill: null, missing: names };
}

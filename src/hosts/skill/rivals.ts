import { basename, dirname, join } from 'node:path';
import { withUnixLines } from '../../artifact/text.js';
import { findSkill, SKILL_FILE } from '../../project/skills.js';
import { readOwn } from '../install/site.js';
import { type Fault, warning } from './fault.js';

/** Finds what a host may load in place of the skill in `folder`. */
export function* checkRivals(text: string, folder: string, root: string, env: NodeJS.ProcessEnv): Iterable<Fault> {
  const name = basename(folder);
  for (const path of findSkill(root, env, name)) {
    if (withUnixLines(readOwn(path) ?? '') === withUnixLines(text)) continue;
    const message = `${path} has this name and another text, and hosts differ on which one wins.`;
    yield warning('rival_skill', 1, message, 'Make the copies identical, or rename one.');
  }
  if (basename(dirname(folder)) !== 'skills') return;
  for (const extension of ['md', 'toml']) {
    const path = join(folder, '../../commands', `${name}.${extension}`);
    if (readOwn(path)?.includes(`${name}/${SKILL_FILE}`) !== false) continue;
    const message = `The command ${path} has this name, and hosts differ on which one wins.`;
    yield warning('rival_command', 1, message, `Rename one, or have the command name ${name}/${SKILL_FILE}.`);
  }
}

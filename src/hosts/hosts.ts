import { OwlError } from '../errors.js';
import { suggest } from '../nearest.js';
import { claude } from './adapters/claude.js';
import { codecompanion } from './adapters/codecompanion.js';
import { codex } from './adapters/codex.js';
import { copilot } from './adapters/copilot.js';
import { cursor } from './adapters/cursor.js';
import { gemini } from './adapters/gemini.js';
import { opencode } from './adapters/opencode.js';
import type { Host } from './host.js';

export const hosts: Host[] = [claude, opencode, codex, gemini, copilot, cursor, codecompanion];

const GROUPS = new Map([
  ['both', [claude, opencode]],
  ['none', []],
]);

export const hostNames = [...hosts.map(({ name }) => name), ...GROUPS.keys()];

/** The hosts with these names, each once. A name may be several, with commas between. */
export function hostsNamed(names: string[]): Host[] {
  const chosen = names
    .flatMap((list) => list.split(','))
    .flatMap((typed) => {
      const name = typed.trim().toLowerCase();
      const found = GROUPS.get(name) ?? hosts.find((host) => host.name === name);
      if (found) return found;
      throw new OwlError('invalid_arguments', `There is no host "${typed}". ${suggest(name, hostNames)}`, {
        fix: `Name any of: ${hostNames.join(', ')}.`,
      });
    });
  return hosts.filter((host) => chosen.includes(host));
}

/** The host that started this process. */
export function hostAround(env: NodeJS.ProcessEnv): Host | undefined {
  return hosts.find(({ markers }) => markers.some((name) => env[name]));
}

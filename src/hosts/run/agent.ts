import { OwlError } from '../../errors.js';
import { suggest } from '../../nearest.js';
import type { Config } from '../../project/config.js';
import type { Step } from '../../workflow/workflow.js';
import { claude } from './drivers/claude.js';
import { codex } from './drivers/codex.js';
import { copilot } from './drivers/copilot.js';
import type { Driver } from './drivers/driver.js';
import { gemini } from './drivers/gemini.js';
import { opencode } from './drivers/opencode.js';

export const drivers = new Map<string, Driver>(Object.entries({ claude, codex, gemini, opencode, copilot }));

/** A built-in host has a driver, and any other agent a command. */
export interface Agent {
  name: string;
  driver?: Driver;
  command: string[];
  args: string[];
  models: Partial<Record<Step['tier'], string>>;
}

export function agentNamed(name: string, { settings }: Config): Agent {
  const configured = new Map(Object.entries(settings.agents));
  const { command = [], args = [], models = {} } = configured.get(name) ?? {};
  const driver = command.length > 0 ? undefined : drivers.get(name);
  if (driver || command.length > 0)
    return { name, driver, command: command.map(String), args: args.map(String), models };
  const custom = [...configured].flatMap(([other, agent]) => (agent.command ? [other] : []));
  const known = [...new Set([...drivers.keys(), ...custom])];
  throw new OwlError('unknown_agent', `There is no agent "${name}". ${suggest(name, known)}`, { details: { known } });
}

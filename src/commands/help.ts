import { Config, Help, settings } from '@oclif/core';
import { shippedPath } from '../installation.js';

const OVERVIEW = `Owl takes AI agents through declared workflows, and lets them move on only on evidence.

USAGE
  $ owl <command> [--json] [--help]

EVERY DAY
  init                     Set up Owl in a project, and for its agents
  task create "<title>"    Begin a task
  next [--start]           Show the one next action, and start it
  step complete <step>     Hand a step in, and have its gates checked
  verify                   Try the gates without costing an attempt
  status, log, task list   See where things stand
  run --agent <name>       Have fresh agents work unattended

MORE, EACH WITH ITS OWN --help
  Deciding     inbox, approve, reject, step waive, step retry, step accept
  Finishing    publish, archive, commit-push, promote
  Continuing   handoff, resume, search, context, replay
  Topics       task, step, artifact, workflow, artifact-type, skill, config, store
  Upkeep       doctor, upgrade, footprint, uninstall, import, mcp
`;

function loadConfig(): Promise<Config> {
  settings.enableAutoTranspile = false;
  return Config.load({ root: shippedPath(''), userPlugins: false, devPlugins: false });
}

export async function showHelp(words: string[]): Promise<void> {
  if (words.length === 0) process.stdout.write(OVERVIEW);
  else await new Help(await loadConfig()).showHelp(words);
}

export async function showVersion(json: boolean): Promise<void> {
  const { version } = await loadConfig();
  process.stdout.write(`${json ? JSON.stringify({ ok: true, version }) : `owl ${version}`}\n`);
}

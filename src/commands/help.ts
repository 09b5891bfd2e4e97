import { Config, Help, settings } from '@oclif/core';
import { ownVersion, shippedPath } from '../installation.js';

const OVERVIEW = `Owl takes AI agents through workflows, and lets them move on only on evidence.

USAGE
  $ owl <command> [--json] [--help]

EVERY DAY
  init                     Set up Owl in a project, and for its agents
  task create "<title>"    Begin a task
  next [--start]           Show the one next action, and start it
  verify                   Try a step's gates without costing an attempt
  step complete <step>     Hand a step in, and have its gates checked
  approve, reject <step>   Decide on a step that waits for you
  status, log, task list   See where things stand
  inbox, board             See what waits for you, here or in a browser
  run --agent <name>       Have fresh agents work unattended

MORE, EACH WITH ITS OWN --help
  Working      task, step, artifact, publish, archive, commit-push, promote
  Continuing   handoff, resume, search, context, replay
  Authoring    workflow, artifact-type, skill
  Upkeep       config, doctor, upgrade, footprint, uninstall, import, store
  For hosts    mcp, hook
`;

export async function showHelp(words: string[]): Promise<void> {
  if (words.length === 0) return void process.stdout.write(OVERVIEW);
  settings.enableAutoTranspile = false;
  const config = await Config.load({ root: shippedPath(''), userPlugins: false, devPlugins: false });
  await new Help(config, { hideCommandSummaryInDescription: true, flagSortOrder: 'none' }).showHelp(words);
}

export function showVersion(json: boolean): void {
  const version = ownVersion();
  process.stdout.write(`${json ? JSON.stringify({ ok: true, version }) : `owl ${version}`}\n`);
}

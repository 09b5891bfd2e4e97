import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readFrontMatter } from '../../artifact/front-matter.js';
import { attempt } from '../../errors.js';
import type { StepDefinition } from '../../generated/workflow.js';
import { inside } from '../../project/containment.js';
import { namesIn } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { promptsOf } from '../../workflow/check-references.js';
import type { Conversion } from './conversion.js';

const FRONT_MATTER_KEYS = ['step_id', 'applies_to_session_type', 'applies_to_variants', 'intended_audience', 'summary'];

/** The commands that only Ruby Owl has, each with what serves now. */
export const RUBY_COMMANDS: Record<string, string | undefined> = {
  'plan approve': 'owl approve',
  'plan status': 'owl status',
  instructions: 'owl next --start',
  overview: 'owl task tree',
  'step invocation': 'owl step show',
  'step reset': 'owl step reopen',
  'task available': 'owl next',
  'task ready': 'owl next',
  'task query': 'owl task list',
  'task children': 'owl task tree',
  'task parent': 'owl task tree',
  'task label': 'owl task update',
  'task set-priority': 'owl task update',
  'task set-status': undefined,
  'task delete': 'owl task abandon',
  'task dep list': 'owl status',
  'task heartbeat': undefined,
  'task adopt': 'owl task claim',
  'task claims': 'owl status',
  'workflow register': 'owl workflow new',
  'workflow unregister': undefined,
  'workflow context': undefined,
  'artifact-type register': 'owl artifact-type new',
  'artifact-type unregister': undefined,
  'artifact-type template': undefined,
  overlay: 'owl step show',
  'git lock': 'owl commit-push',
  'git unlock': 'owl commit-push',
  recall: undefined,
  spec: undefined,
  'self-update': undefined,
};

const MENTION = new RegExp(`\\bowl (${Object.keys(RUBY_COMMANDS).join('|')})(?![\\w-])`, 'g');

/** The prompt files that open with Ruby Owl's front matter, without it. An agent would take it for instructions. */
export function barePrompts(conversion: Conversion, folder: string, steps: StepDefinition[]): Map<string, string> {
  const bare = new Map<string, string>();
  for (const { prompt } of steps.flatMap((step) => promptsOf(step, []))) {
    const name = prompt.context_file;
    if (typeof name !== 'string') continue;
    const { fields, body } = readFrontMatter(conversion.read(inside(folder, name)) ?? '');
    if (Object.keys(fields).some((key) => FRONT_MATTER_KEYS.includes(key))) bare.set(name, body.replace(/^\n+/, ''));
  }
  return bare;
}

function filesUnder(path: string, depth = 4): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && /\.(md|yaml)$/.test(path) ? [path] : [];
  return depth ? namesIn(path).flatMap((name) => filesUnder(join(path, name), depth - 1)) : [];
}

function commandsIn(conversion: Conversion, path: string): string[] {
  const text = attempt(() => conversion.read(path));
  // A file that cannot be read instructs nobody.
  return typeof text === 'string' ? [...new Set([...text.matchAll(MENTION)].map(([, command = '']) => command))] : [];
}

/** Reports the instructions for agents that would send them to a command which is gone. */
export function reportRubyCommands(conversion: Conversion, { root, roles, config }: Project): void {
  const agentFiles = ['.claude', '.opencode']
    .flatMap((host) => ['skills', 'commands', 'command'].map((kind) => join(root, host, kind)))
    .flatMap((folder) => namesIn(folder).flatMap((name) => (/^_?owl[-_]/.test(name) ? join(folder, name) : [])));
  const places = [
    ...['workflows', 'artifacts', 'overlays'].map((name) => join(roles.control, name)),
    join(roles.docs, 'ai'),
    ...Object.values(config.context_overlays).flatMap((paths) => paths.map((path) => resolve(root, path))),
    ...['AGENTS.md', 'CLAUDE.md'].map((name) => join(root, name)),
    ...agentFiles,
  ];
  for (const path of new Set(places.flatMap((place) => filesUnder(place)))) {
    const named = commandsIn(conversion, path).map(
      (command) => `owl ${command}${RUBY_COMMANDS[command] ? ` (now ${RUBY_COMMANDS[command]})` : ''}`,
    );
    if (named.length) conversion.remarkOn(path)(`It names commands that only Ruby Owl has: ${named.join(', ')}.`);
  }
  if (agentFiles.length)
    conversion.remarkOn('skills')(
      "Ruby Owl's skills and slash commands are still installed. `owl upgrade --force` replaces those that Owl ships; delete the others.",
    );
}

import { stringify as toml } from 'smol-toml';
import { parse, stringify } from 'yaml';
import { shippedPath } from '../installation.js';
import { filesIn } from '../project/shipped.js';
import type { Host } from './host.js';
import { OPTIONAL_SKILLS } from './profiles.js';

export type Scope = 'project' | 'global';

interface Prompt {
  name: string;
  description: string;
  hint?: string;
  body: string;
}

function readPrompt(name: string, text: string): Prompt {
  const [, front = '', ...body] = text.replaceAll('\r\n', '\n').split(/^---\n/m);
  const fields = parse(front) as { description: string; 'argument-hint'?: string };
  return { name, description: fields.description, hint: fields['argument-hint'], body: body.join('---\n').trim() };
}

const markdown = (fields: object, body: string) => `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${body}\n`;

/** Only the placeholder for all arguments is used: hosts disagree on how single ones are numbered. */
const formats: Record<NonNullable<Host['commands']>['format'], (prompt: Prompt) => [file: string, text: string]> = {
  markdown: ({ name, description, body }) => [
    `${name}.md`,
    markdown({ description }, `${body}\n\nRequest: $ARGUMENTS`),
  ],
  'markdown-with-hint': ({ name, description, hint, body }) => [
    `${name}.md`,
    markdown({ description, 'argument-hint': hint }, `${body}\n\nRequest: $ARGUMENTS`),
  ],
  toml: ({ name, description, body }) => [
    `${name}.toml`,
    toml({ description, prompt: `${body}\n\nRequest: {{args}}` }),
  ],
  'prompt-library': ({ name, description, body }) => [
    `${name}.md`,
    markdown(
      { name, description, interaction: 'chat', opts: { alias: name, is_slash_cmd: true } },
      `## user\n\n${body}`,
    ),
  ],
};

/** A host's skills and commands, by their paths in the project or the home folder. `chosen` names the optional skills. */
export function renderPrompts(host: Host, scope: Scope, chosen: string[]): Map<string, string> {
  const folder = host.skills[scope];
  const unwanted = OPTIONAL_SKILLS.filter((name) => !chosen.includes(name));
  const skills = [...filesIn(shippedPath('seeds/skills'))].filter(
    ([path]) => !unwanted.some((name) => path.startsWith(`${name}/`)),
  );
  const files = new Map(skills.map(([path, text]) => [`${folder}/${path}`, text]));
  const commands = [...filesIn(shippedPath('seeds/commands'))].map(([file, text]) =>
    readPrompt(file.replace('.md', ''), text),
  );
  if (!host.commands) {
    for (const { name, description, body } of commands)
      files.set(`${folder}/${name}/SKILL.md`, markdown({ name, description }, body));
    return files;
  }
  // A command may hide the skill of its name, and some hosts offer no skill tool, so a command names the skill's file.
  const fileOf = (skill: string) => `\`${scope === 'global' ? '~/' : ''}${folder}/${skill}/SKILL.md\``;
  const handles = skills.flatMap(([path, text]) => {
    const [name = '', file] = path.split('/');
    return file === 'SKILL.md' ? [{ ...readPrompt(name, text), body: `Read ${fileOf(name)}, and follow it.` }] : [];
  });
  for (const prompt of [...handles, ...commands]) {
    const body = prompt.body.replace(/the (owl-[a-z-]+) skill/g, (_, skill: string) => fileOf(skill));
    const [file, text] = formats[host.commands.format]({ ...prompt, body });
    files.set(`${host.commands[scope]}/${file}`, text);
  }
  return files;
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import type { FrontMatter } from '../../artifact/front-matter.js';
import { readOutline } from '../../artifact/outline.js';
import { type Fault, warning } from './fault.js';

const LINES = 500;
/** About 5,000 tokens. */
const CHARACTERS = 20_000;

/** Hosts expand these before the model sees the text, and pay no heed to code fences. */
const TRAPS = [
  {
    code: 'runs_command',
    pattern: /(?<!\S)!`[^`]+`/,
    effect: 'is run as the skill loads by Claude Code, and by OpenCode without asking, even in a code block',
    fix: 'Tell the agent to run the command instead.',
  },
  {
    code: 'numbered_argument',
    pattern: /(?<!\\)\$\d+/,
    effect: 'is replaced by an argument, which Claude Code counts from 0 and OpenCode from 1',
    fix: 'Say it in words, or move the code to a script beside the skill.',
  },
  {
    code: 'argument_placeholder',
    pattern: /(?<!\\)\$ARGUMENTS\b|\{\{args\}\}/,
    effect: 'is no part of the format, so some hosts pass it on as it is',
    fix: 'Refer to "the request" instead.',
  },
  {
    code: 'attaches_file',
    pattern: /(?<!\S)@[\w./~-]*\w\.[a-z]\w*/i,
    effect: 'attaches that file in Claude Code and OpenCode, and is plain text in others',
    fix: 'Link to the file, and say when to read it.',
  },
];

/** Checks the instructions of the skill in `folder`. */
export function* checkBody(front: FrontMatter, folder: string): Iterable<Fault> {
  const { body, offset } = front;
  const lines = body.trimEnd().split('\n');
  if (!body.trim())
    yield warning(
      'empty_body',
      Math.max(offset, 1),
      'The skill has no instructions.',
      'Write them below the front matter.',
    );
  if (lines.length > LINES || body.length > CHARACTERS) {
    const message = `The body has ${lines.length} lines and ${body.length} characters, all read at each use.`;
    yield warning(
      'long_body',
      offset + 1,
      message,
      `Keep to ${LINES} lines and ${CHARACTERS} characters, and link the rest.`,
    );
  }
  for (const [at, line] of lines.entries())
    for (const { code, pattern, effect, fix } of TRAPS) {
      const [found] = pattern.exec(line) ?? [];
      if (found) yield warning(code, offset + at + 1, `${found.slice(0, 60)} ${effect}.`, fix);
    }
  for (const { kind, number } of readOutline(front).lines) {
    const prose = kind === 'code' ? '' : (lines[number - offset - 1] ?? '').replace(/`[^`]*`/g, '');
    for (const [, target = ''] of prose.matchAll(/\]\((?![a-z]+:|[/<])([^()\s#?]+)[^()]*\)/gi))
      if (!existsSync(join(folder, unescape(target))))
        yield warning('broken_link', number, `${target} does not exist.`, "Give the path from the skill's folder.");
  }
}

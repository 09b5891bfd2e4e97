import matter from 'gray-matter';
import { OwlError } from '../errors.js';
import { limits } from '../limits.js';
import { parseYaml, type YamlSource } from '../workflow/yaml.js';
import { asItLooks, quote, withUnixLines } from './text.js';
import { violation, type Violation } from './violation.js';

export interface FrontMatter {
  fields: Record<string, unknown>;
  /** Its lines are the file's. Undefined when there is no front matter, or none that can be read. */
  yaml?: YamlSource;
  /** Why the front matter cannot be read. */
  fault?: Violation;
  body: string;
  /** How many lines come before the body. */
  offset: number;
}

export function readFrontMatter(file: string): FrontMatter {
  const whole = withUnixLines(file);
  if (whole.length > limits.artifactLines && countLines(whole.replace(/\n$/, '')) >= limits.artifactLines) {
    throw new OwlError('limit_exceeded', `The artifact has more than ${limits.artifactLines} lines.`, {
      fix: 'Keep logs and data in files of their own, and name them in the artifact.',
    });
  }
  const text = whole.trimStart();
  const [opening, language = ''] = /^---(?!-)([^\n]*)\n?/.exec(text) ?? [];
  if (opening === undefined) return { fields: {}, body: whole, offset: 0 };

  const first = countLines(whole.slice(0, whole.length - text.length)) + 1;
  const closing = /\n---([^\n]*)\n?/.exec(text);
  const closed = closing?.[1]?.trim() === '';
  const block = closed ? text.slice(0, closing.index + closing[0].length) : opening;
  const rest = { body: text.slice(block.length), offset: first - 1 + countLines(block) };
  const unreadable = (error: string, line: number, description: string, fix: string) => ({
    fields: {},
    fault: violation('front_matter_parse_error', line, { error, description, fix }),
    ...rest,
  });

  // gray-matter would evaluate `---js`, so no other language reaches it.
  if (!/^(ya?ml)?$/i.test(language.trim())) {
    const description = `The front matter opens with ${quote(opening.trim())}, and only YAML is read.`;
    return unreadable('unsupported_language', first, description, 'Open it with --- alone, and write YAML.');
  }
  if (!closed) {
    const fix = 'Put a line of --- alone, unindented, after its last key.';
    return unreadable('unterminated', first, 'The front matter is never closed.', fix);
  }
  if (block.length > limits.frontMatterBytes) {
    throw new OwlError('limit_exceeded', `The front matter is longer than ${limits.frontMatterBytes / 1024} KB.`, {
      fix: 'Move the long text below the front matter.',
    });
  }

  const yaml = parseBlock(block, first);
  const [problem] = yaml.problems;
  if (problem) {
    const fix = `Correct line ${problem.line}. Text with ": " in it, or a symbol at its start, needs quotes.`;
    return unreadable('invalid_yaml', problem.line, `The front matter is not YAML: ${problem.message}`, fix);
  }
  const fields = (yaml.value ?? {}) as FrontMatter['fields'];
  if (Object.getPrototypeOf(fields) !== Object.prototype) {
    const fix = 'Write one "key: value" a line, with a space after the colon.';
    return unreadable('not_a_mapping', first + 1, 'The front matter is not a map of keys and values.', fix);
  }
  return { fields, yaml, ...rest };
}

function parseBlock(block: string, first: number): YamlSource {
  const engine = (source: string) => ({ yaml: parseYaml('\n'.repeat(first - 1) + source) });
  // Passing options is also what bypasses gray-matter's cache. It calls no engine for a block without keys.
  const { data } = matter(asItLooks(block).replace(/^[^\n]*/, '---'), { engines: { yaml: engine } });
  return (data as { yaml?: YamlSource }).yaml ?? engine('').yaml;
}

function countLines(text: string): number {
  return text.split('\n', limits.artifactLines + 1).length - 1;
}

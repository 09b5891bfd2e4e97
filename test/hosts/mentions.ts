// Finds the `owl` commands, flags and error codes that a text mentions and Owl does not have.
import { syntaxOf } from '../../src/commands/syntax.js';
import { table } from '../../src/commands/table.js';
import { catalogue } from '../../src/errors.js';

const GLOBAL = ['help', 'version', 'json', 'root', 'token'];

const flagsOf = new Map();
for (const [id, spec] of table) {
  const { flags } = syntaxOf(spec, (await spec.load()).default);
  flagsOf.set(id, [...GLOBAL, ...Object.entries(flags).flatMap(([name, { aliases }]) => [name, ...(aliases ?? [])])]);
}
const anyFlag = new Set([...flagsOf.values()].flat());
const flagsIn = (text) => [...text.matchAll(/(?<![\w-])--([a-z][a-z-]*)/g)].map(([, name]) => name);

/** Each line of a shell or plain fence, and each inline code span. */
function codeIn(text) {
  const fenced = [];
  const prose = text.replace(/^ *```(\w*)\n([^]*?)^ *```/gm, (_, language, body) => {
    if (['', 'sh', 'bash', 'console'].includes(language)) fenced.push(...body.replaceAll('\\\n', ' ').split('\n'));
    return '';
  });
  return { fenced, spans: [...prose.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replace(/\s+/g, ' ')) };
}

function* commandSlips(code) {
  const bare = code.replace(/"(?!\$\()[^"]*"|'[^']*'|\s#.*/g, ' TEXT ');
  for (const [, call] of bare.matchAll(/(?:^|[$(|&;:] *|^ +)owl ((?:[^|&;)]|(?<=\S)\|(?=\S))*)/g)) {
    const words = /^[a-z][a-z -]*?(?= -|[^a-z -]|$)/.exec(call)?.[0].trim().split(' ') ?? [];
    const id = [3, 2, 1].map((count) => words.slice(0, count).join(' ')).find((name) => table.has(name));
    const isTopic = [...table.keys()].some((name) => `${name} `.startsWith(words.map((word) => `${word} `).join('')));
    if (!id && !isTopic && words[0] !== 'help') yield `owl ${words.join(' ')}`;
    else
      for (const flag of flagsIn(call))
        if (!(id ? flagsOf.get(id).includes(flag) : anyFlag.has(flag))) yield `owl ${words.join(' ')} --${flag}`;
  }
}

/** A name that shares its first or last word with a real code is taken for a code, unless `isKnown` explains it. */
function isFalseCode(name, isKnown) {
  const words = name.split('_');
  const resembles = (code) => code.startsWith(`${words[0]}_`) || code.endsWith(`_${words.at(-1)}`);
  return !(name in catalogue) && Object.keys(catalogue).some(resembles) && !isKnown(name);
}

/** With `ownFlags`, a flag that stands alone must be one of Owl's too. */
export function slipsIn(text, { isKnown = () => false, ownFlags = false } = {}) {
  const { fenced, spans } = codeIn(text);
  const alone = ownFlags ? spans.filter((span) => span.startsWith('--')).flatMap(flagsIn) : [];
  return [
    ...[...fenced, ...spans].flatMap((code) => [...commandSlips(code)]),
    ...alone.filter((flag) => !anyFlag.has(flag)).map((flag) => `--${flag}`),
    ...spans.filter((span) => /^[a-z]+(_[a-z]+)+$/.test(span) && isFalseCode(span, isKnown)),
  ];
}

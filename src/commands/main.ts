import { OwlError } from '../errors.js';
import { nearest } from '../nearest.js';
import { execute, report, wantsJson } from './execute.js';
import { stdoutStream } from './stdout.js';
import { table } from './table.js';

/** Splits off the command's own words. The global flags may come before them. */
function route(argv: string[]): { words: string[]; id?: string; rest: string[] } {
  let start = 0;
  while (/^--(json|root|token)(=|$)/.test(argv[start] ?? ''))
    start += /^--(root|token)$/.test(argv[start] ?? '') ? 2 : 1;
  const end = argv.findIndex((word, position) => position >= start && word.startsWith('-'));
  const words = argv.slice(start, end < 0 ? undefined : end).slice(0, 4);
  const length = [3, 2, 1].find((count) => count <= words.length && table.has(words.slice(0, count).join(' ')));
  return length
    ? { words, id: words.slice(0, length).join(' '), rest: argv.toSpliced(start, length) }
    : { words, rest: argv };
}

const isTopic = (words: string[]) =>
  words.length === 0 || [...table.keys()].some((id) => id.startsWith(`${words.join(' ')} `));

function unknownCommand(words: string[]): OwlError {
  const ids = [...table.keys()];
  const depth = words.findIndex((_, position) => !isTopic(words.slice(0, position + 1))) + 1 || words.length;
  const typed = words.slice(0, depth).join(' ');
  const topic = words.slice(0, depth - 1).join(' ');
  const guesses = [3, 2, 1].map((count) =>
    nearest(
      words.slice(0, count).join(' '),
      ids.filter((id) => id.split(' ').length === count),
    ),
  );
  const byLastWord = ids.find((id) => id.split(' ').at(-1) === words[depth - 1]);
  const match =
    guesses.find(Boolean) ??
    byLastWord ??
    nearest(
      typed,
      ids.map((id) => id.split(' ')[0] ?? ''),
    );
  return new OwlError(
    'unknown_command',
    `"owl ${typed}" is not a command.${match ? ` Did you mean "owl ${match}"?` : ''}`,
    { fix: `owl ${match ?? topic} --help`.replace('  ', ' '), details: { command: typed, suggestion: match } },
  );
}

/** Every command is parsed by oclif's parser. The rest of oclif costs 8 ms to load, so it is loaded only for help. */
export async function main(argv: string[]): Promise<void> {
  const asksHelp = argv[0] === 'help';
  const { words, id, rest } = route(asksHelp ? argv.slice(1) : argv);
  const flags = rest.slice(0, rest.includes('--') ? rest.indexOf('--') : undefined);
  const wantsHelp = asksHelp || flags.includes('--help') || flags.includes('-h');
  const spec = table.get(id ?? '');
  if (id && spec && !wantsHelp) return execute(id, spec, rest);
  stdoutStream();
  try {
    if (words.length === 0 && flags.some((flag) => ['--version', '-V', '-v'].includes(flag)))
      (await import('./help.js')).showVersion(wantsJson(argv));
    else if (!id && !isTopic(words)) throw unknownCommand(words);
    else if (!wantsHelp && (wantsJson(argv) || flags.length > words.length))
      throw new OwlError('unknown_command', 'The command is incomplete.', {
        fix: ['owl', ...words, '--help'].join(' '),
      });
    else await (await import('./help.js')).showHelp(id?.split(' ') ?? words);
  } catch (error) {
    report(error, wantsJson(argv));
  }
}

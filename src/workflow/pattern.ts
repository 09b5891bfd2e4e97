import { runInThisContext } from 'node:vm';
import { OwlError } from '../errors.js';
import { limits } from '../limits.js';

/**
 * Compiles an author's pattern. `^` and `$` match at every line. A leading flag group is accepted; its `m` lets `.`
 * match a line break, as in the Ruby dialect where such patterns come from. Throws a SyntaxError for a bad pattern.
 */
export function compilePattern(pattern: string): RegExp {
  const [group = '', letters = ''] = /^\(\?([imsu]+)\)/.exec(pattern) ?? [];
  const flags = `m${letters.includes('i') ? 'i' : ''}${/[ms]/.test(letters) ? 's' : ''}`;
  const source = pattern
    .slice(group.length)
    .replace(
      /\\./gs,
      (escape) => ({ '\\A': '(?<![^])', '\\z': '(?![^])', '\\Z': '(?=\\n?(?![^]))' })[escape] ?? escape,
    );
  // Unicode mode rejects harmless escapes such as `\-`, so it is on only where the pattern needs it.
  return new RegExp(source, letters.includes('u') || /\\[pP]\{|\\u\{/.test(source) ? `${flags}u` : flags);
}

/** Runs work that uses an author's patterns, and refuses it once it has taken too long. */
export function withinPatternLimit<T>(what: string, job: () => T): T {
  // Only a script can be given a timeout, and a context of its own would take half a millisecond to make.
  Reflect.set(globalThis, Symbol.for('owl.job'), job);
  try {
    return runInThisContext("globalThis[Symbol.for('owl.job')]()", { timeout: limits.patternMs }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new OwlError('limit_exceeded', `${what} ran for more than ${limits.patternMs / 1000} s.`, {
      fix: 'Simplify the pattern. A repeat inside a repeat, such as (a+)+, is the usual cause.',
    });
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for('owl.job'));
  }
}

export function patternMatches(pattern: string, text: string): boolean {
  const expression = compilePattern(pattern);
  return withinPatternLimit(`The pattern ${JSON.stringify(pattern)}`, () => expression.test(text));
}

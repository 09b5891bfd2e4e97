// Stands in for node:path in the CLI's scripts. Node tidies a path one character at a time, and a command has it do that
// so often that V8 starts its optimising compiler. Nearly all of Owl's paths are tidy already.
import { join as joinAny, relative as relativeAny, resolve as resolveAny, sep } from 'node:path';

export { basename, delimiter, dirname, extname, isAbsolute, parse, posix, sep } from 'node:path';

/** The parts as one path, if that is absolute and has no name that is empty, `.` or `..`. */
function tidy(parts: string[]): string | undefined {
  const path = parts.join('/');
  return sep === '/' && parts[0]?.startsWith('/') && !/\/\.{0,2}(?:\/|$)/.test(path) ? path : undefined;
}

export const join = (...parts: string[]) => tidy(parts) ?? joinAny(...parts);

export const resolve = (...parts: string[]) => tidy(parts.slice(-1)) ?? tidy(parts) ?? resolveAny(...parts);

export function relative(from: string, to: string): string {
  if (!tidy([from]) || !tidy([to])) return relativeAny(from, to);
  if (to.startsWith(`${from}/`)) return to.slice(from.length + 1);
  const [up, down] = [from.split('/'), to.split('/')];
  let shared = 0;
  while (shared < up.length && up[shared] === down[shared]) shared++;
  return [...up.fill('..').slice(shared), ...down.slice(shared)].join('/');
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONTROL } from '../../project/config.js';
import { portable } from '../../project/containment.js';
import { findRepository } from '../../project/repository.js';
import { git, joinZ, splitZ, tryGit } from '../../system/git.js';
import type { Plan } from './plan.js';
import { EXCLUDE, locate } from './site.js';

export async function trackedAmong(root: string, paths: string[]): Promise<string[]> {
  return paths.length ? splitZ(await git(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths])) : [];
}

/** A path as git sees it: behind its links. */
function asSeenByGit({ site }: Plan, path: string): string[] {
  const file = locate(site, path);
  return file ? [portable(site.root, file)] : [];
}

/** The last ignore pattern that matches each path. */
async function ignorePatterns(root: string, paths: string[]): Promise<Map<string, string>> {
  const { stdout } = await tryGit(root, ['check-ignore', '--no-index', '--verbose', '-z', '--stdin'], {
    input: joinZ(paths),
  });
  const records = stdout.matchAll(/[^\0]*\0[^\0]*\0([^\0]*)\0([^\0]*)\0/g);
  return new Map([...records].map(([, pattern = '', path = '']) => [path, pattern]));
}

/** Passes over each of the hosts' files in which Owl's text could reach git. */
export async function passExposed(plan: Plan, files: string[], settings: string[]): Promise<void> {
  const { root } = plan.site;
  const seen = new Map([...files, ...settings].flatMap((path) => asSeenByGit(plan, path).map((real) => [path, real])));
  const [tracked, patterns] = await Promise.all([
    trackedAmong(root, [...seen.values()]),
    ignorePatterns(root, [...seen.values()]),
  ]);
  for (const [path, real] of seen) {
    const pattern = patterns.get(real);
    const isUsers = settings.includes(path) && existsSync(join(root, real)) && !plan.recorded.shared[path]?.made;
    const reason =
      (tracked.includes(real) && 'git tracks it') ||
      (pattern?.startsWith('!') && `the ignore rule ${pattern} would show it to git`) ||
      (isUsers && !pattern && 'it is yours, and git does not ignore it');
    if (!reason) continue;
    // A project that is just going private takes back what it put there.
    if (plan.recorded.shared[path] && !plan.recorded.shared[EXCLUDE]) plan.settings({ path, entries: [] });
    plan.pass(path, reason);
  }
}

/** Hides from git all that the plan leaves of Owl's, in this clone alone. */
export function planExclusion(plan: Plan, { control }: { control: boolean }): void {
  const { files, shared } = plan.manifest;
  const prefix = findRepository(plan.site.root)?.prefix ?? '';
  const paths = [...Object.keys(files), ...Object.keys(shared).filter((path) => shared[path]?.made)]
    .filter((path) => !path.startsWith(`${CONTROL}/`))
    .flatMap((path) => asSeenByGit(plan, path));
  const lines = [...(control ? [`${CONTROL}/`] : []), ...paths].map(
    (path) => `/${(prefix + path).replace(/[*?[\\]/g, '\\$&')}`,
  );
  plan.settings({ path: EXCLUDE, entries: lines.map((value) => ({ value })) });
}

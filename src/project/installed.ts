import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashText } from '../hash.js';
import { CONTROL } from './config.js';
import { isWithin, portable } from './containment.js';
import { ifPresent, readText } from './files.js';
import type { Project } from './project.js';

export const MANIFEST = `${CONTROL}/manifest.json`;

/** The lines that git needs in order to treat Owl's files rightly, by the file that holds them. */
export function gitRules({ config, roles }: Project): [path: string, lines: string[]][] {
  if (config.settings.private) return [];
  const stores = isWithin(roles.tasks, roles.archive) ? [roles.tasks] : [roles.tasks, roles.archive];
  return [
    [join(roles.control, '.gitignore'), ['/local/', '/worktrees/', '*.owl-tmp']],
    [join(roles.control, '.gitattributes'), ['/machines/*.json text eol=lf linguist-generated']],
    [join(dirname(roles.index), '.gitignore'), [`/${portable(dirname(roles.index), roles.index)}`]],
    ...stores.flatMap((folder): [string, string[]][] => [
      [join(folder, '.gitignore'), ['*.owl-tmp']],
      [join(folder, '.gitattributes'), ['events.jsonl text eol=lf merge=union', 'task.yaml text eol=lf']],
    ]),
  ];
}

/** The ignore and attribute files that lack one of Owl's lines, each with those lines added to what it has. */
export function missingGitRules(project: Project): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [path, lines] of gitRules(project)) {
    const text = texts.get(path) ?? readText(path) ?? '';
    const present = text.split(/\r?\n/);
    const missing = lines.filter((line) => !present.includes(line));
    if (missing.length) texts.set(path, `${text}${text && !text.endsWith('\n') ? '\n' : ''}${missing.join('\n')}\n`);
  }
  return texts;
}

/** The hosts' files as Owl left them in this clone, where nobody else had uncommitted work in them. Null is a removal. */
type Handiwork = Record<string, string | null>;

export const handiworkPath = ({ roles }: Project) => join(roles.local_state, 'installed.json');

export function readHandiwork(project: Project): Handiwork {
  return JSON.parse(readText(handiworkPath(project)) ?? '{}') as Handiwork;
}

/** A host's file that someone has edited since is no longer Owl's to commit. */
function untouchedHostFiles(project: Project): string[] {
  return Object.entries(readHandiwork(project)).flatMap(([path, hash]) => {
    const file = join(project.root, path);
    return (ifPresent(() => hashText(readFileSync(file, 'utf8'))) ?? null) === hash ? file : [];
  });
}

/** The files and folders that `owl init` makes, and that belong in git. */
export function installedPaths(project: Project): string[] {
  if (project.config.settings.private) return [];
  const { control, docs } = project.roles;
  const own = ['config.yaml', 'workflows.yaml', 'artifacts.yaml', 'workflows', 'artifacts', 'overlays', 'schemas'].map(
    (name) => join(control, name),
  );
  const rules = gitRules(project)
    .map(([path]) => path)
    .filter((path) => dirname(path) !== project.root);
  return [...own, ...rules, join(project.root, MANIFEST), join(docs, '.keep'), ...untouchedHostFiles(project)];
}

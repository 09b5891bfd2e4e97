import { dirname, join } from 'node:path';
import { isWithin, portable } from './containment.js';
import { readText } from './files.js';
import type { Project } from './project.js';

/** The lines that git needs in order to treat Owl's files rightly, by the file that holds them. */
function gitRules({ roles }: Project): [path: string, lines: string[]][] {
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

/** The files and folders that `owl init` makes, and that belong in git. */
export function installedPaths(project: Project): string[] {
  const { control, docs } = project.roles;
  const own = ['config.yaml', 'workflows.yaml', 'artifacts.yaml', 'workflows', 'artifacts', 'overlays'].map((name) =>
    join(control, name),
  );
  const rules = gitRules(project)
    .map(([path]) => path)
    .filter((path) => dirname(path) !== project.root);
  return [...own, ...rules, join(docs, '.keep')];
}

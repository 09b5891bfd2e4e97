import type footprint from '../../hosts/footprint.js';
import type init from '../../hosts/init.js';
import type { Outcome } from '../../hosts/install/apply.js';
import type { ResultOf } from '../../operations/operation.js';
import { showArgv } from '../../workflow/gate.js';
import { columns, count, lines } from './layout.js';

function exceptionsText({ kept, backup, home_backup, notes }: Outcome & { notes?: string[] }): string {
  return lines(
    kept.map(({ path, reason }) => `Kept ${path}: ${reason}.`),
    kept.some(({ reason }) => /edited|already|taken out/.test(reason)) &&
      'With --force, Owl backs up such a file and then changes it.',
    [backup, home_backup].map((folder) => folder && `Your edited files were copied to ${folder}`),
    notes,
  );
}

/** Every path, for a plan or a change that a person will want to look over. */
export function changesText(outcome: Outcome & { notes?: string[] }): string {
  const { dry_run, created, updated, removed, backed_up } = outcome;
  const rows = (paths: string[], verb: string) =>
    paths.map((path) => [dry_run ? verb : `${verb}d`, path + (backed_up.includes(path) ? ' (after a backup)' : '')]);
  const table = columns([...rows(created, 'create'), ...rows(updated, 'update'), ...rows(removed, 'remove')]);
  return lines(table || 'Nothing to change.', exceptionsText(outcome), dry_run && 'A dry run: nothing was changed.');
}

export function initText(result: ResultOf<typeof init>): string {
  const { root, agents, created, updated, removed, check, in_git } = result;
  if (result.dry_run || !check) return changesText(result);
  return lines(
    `Owl is set up in ${root}${agents.length ? ` for ${agents.join(', ')}` : ''}: ${count(created.length, 'file')} created, ${updated.length} updated${removed.length ? `, ${removed.length} removed` : ''}.`,
    result.private && 'It is private: its files, tasks and documents stay out of git.',
    exceptionsText(result),
    check.argv
      ? `The test check runs \`${showArgv(check.argv)}\`${check.from ? `, chosen from ${check.from}` : ''}.`
      : `There is no test check, and no code passes without one. Set it: owl config set settings.checks.test ${showArgv([JSON.stringify(check.suggested ?? ['make', 'test'])])}`,
    !in_git && 'This folder is not in git, so write scopes go unchecked and nothing is committed.',
    'Next: owl task create "<title>" --start',
  );
}

export function footprintText({ files, total, bytes }: ResultOf<typeof footprint>): string {
  return lines(
    columns(
      files.map((file) => [file.state, file.bytes, file.path + (file.entries ? ` (${file.entries.join(', ')})` : '')]),
    ),
    `${count(total, 'file')}, with ${bytes} bytes of Owl's.`,
  );
}

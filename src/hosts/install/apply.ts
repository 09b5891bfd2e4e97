import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { isWithin } from '../../project/containment.js';
import { ifPresent, namesIn, replaceFile } from '../../project/files.js';
import { foldersUpFrom } from '../../project/project.js';
import type { Change, Plan } from './plan.js';
import { shownAt } from './site.js';

/** Removes a file or folder, and the folders that this leaves empty. A link to a folder keeps its target. */
export function removeUpward(root: string, path: string): void {
  fs.removeSync(path);
  for (const folder of foldersUpFrom(dirname(path))) {
    if (folder === root || !isWithin(root, folder) || namesIn(folder).length > 0) return;
    ifPresent(() => rmdirSync(folder));
  }
}

/**
 * Backs up, removes, and hands each write to `write`. Removals are not journalled and need not be: they come before
 * the new manifest, and the next plan passes over a file that is gone.
 */
export function applyChanges(
  { site }: Plan,
  changes: Change[],
  backup: string,
  write: (file: string, text: string) => void = replaceFile,
): void {
  for (const { path, file, overrides } of changes) if (overrides) fs.copySync(file, join(backup, path));
  for (const { file, text } of changes) if (text === undefined) removeUpward(site.root, file);
  for (const { file, text } of changes) if (text !== undefined) write(file, text);
}

export const backupName = (at: string) => join('backup', at.replace(/\W/g, ''));

export interface Applied {
  plan: Plan;
  backup: string;
}

/** What plans did, or in a dry run would do. */
export function outcomeOf(applied: Applied[], dry_run = false) {
  const paths = (pick: (change: Change) => unknown) =>
    applied.flatMap(({ plan }) => plan.changes.filter(pick).map(({ path }) => shownAt(plan.site, path)));
  const backups = applied.filter(({ plan }) => plan.changes.some(({ overrides }) => overrides));
  const [backup, home_backup] = dry_run ? [] : backups.map((made) => made.backup);
  return {
    dry_run,
    created: paths(({ before }) => before === undefined),
    updated: paths(({ before, text }) => before !== undefined && text !== undefined),
    removed: paths(({ text }) => text === undefined),
    skipped: applied.flatMap(({ plan }) => plan.unchanged.map((path) => shownAt(plan.site, path))),
    kept: applied.flatMap(({ plan }) =>
      plan.kept.map(({ path, reason }) => ({ path: shownAt(plan.site, path), reason })),
    ),
    backed_up: paths(({ overrides }) => overrides),
    backup,
    home_backup,
  };
}

export type Outcome = ReturnType<typeof outcomeOf>;

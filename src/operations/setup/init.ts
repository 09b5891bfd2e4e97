import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import fs from 'fs-extra';
import { shippedPath } from '../../installation.js';
import { configPath, CONTROL } from '../../project/config.js';
import { inside, isWithin, portable } from '../../project/containment.js';
import { withValue } from '../../project/documents.js';
import { readText } from '../../project/files.js';
import { missingGitRules } from '../../project/installed.js';
import { foldersUpFrom, openProject, worktreeAround } from '../../project/project.js';
import { Registry } from '../../project/registry.js';
import { findRepository } from '../../project/repository.js';
import { CORE_WORKFLOWS, shipmentOf } from '../../project/shipped.js';
import { detectTestCommand } from '../../project/test-command.js';
import { FilesystemStore } from '../../store/filesystem/filesystem-store.js';
import { renderIndex } from '../../store/filesystem/task-index.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';
import { refuseTakingOver } from './role-changes.js';

/** From a subfolder it is the project around it, unless a git repository begins in between. */
function rootFor({ cwd, options }: Session): string {
  const wanted = resolve(cwd, options.root ?? '.');
  fs.ensureDirSync(wanted);
  const start = realpathSync.native(wanted);
  const around =
    options.root === undefined
      ? [...foldersUpFrom(start)].find((folder) => existsSync(join(folder, CONTROL)))
      : undefined;
  return (
    worktreeAround(start)?.root ?? (around && isWithin(findRepository(start)?.top ?? around, around) ? around : start)
  );
}

const overlayStub = (step: string) =>
  `<!-- Text outside this comment is added to the prompt of every "${step}" step. -->\n`;

export default operation({
  summary: 'Set up Owl in a project. Files that exist are kept.',
  access: 'writes',
  input: {
    force: {
      type: 'boolean',
      about:
        'Restore the shipped workflows and artifact types, after backing up any that were edited. Settings, overlays and tasks are kept.',
    },
  },
  async run(session, { force }) {
    const root = rootFor(session);
    const existing = readText(configPath(root));
    const detected = detectTestCommand(root);
    const name = basename(root);
    const settings: [string[], unknown][] = [
      [['project'], { id: name, title: name }],
      ...(detected ? [[['settings', 'checks', 'test'], detected.argv] as [string[], unknown]] : []),
    ];
    const config =
      existing ??
      settings.reduce(
        (text, [path, value]) => withValue(text, 'config.yaml', path, value),
        readText(shippedPath('seeds/config.yaml')) ?? '',
      );
    const project = openProject(root, config);
    if (existing === undefined) refuseTakingOver(project);
    const { control, docs, index, local_state } = project.roles;

    const shipment = shipmentOf(CORE_WORKFLOWS);
    const shipped = new Map([...shipment.files].map(([path, text]) => [inside(control, path), text]));
    const ownedByUser = new Map([
      [configPath(root), config],
      ...shipment.steps.map((step) => [inside(control, `overlays/${step}.md`), overlayStub(step)] as const),
      [index, renderIndex([], [])],
      [inside(docs, '.keep'), ''],
    ]);
    const extended = missingGitRules(project);
    for (const [kind, ids] of [
      ['workflows', CORE_WORKFLOWS],
      ['artifacts', shipment.types],
    ] as const) {
      const registry = new Registry(project, kind);
      const text = registry.registering([...ids]);
      if (text) extended.set(registry.path, text);
    }

    const result = { root, created: [] as string[], updated: [] as string[], skipped: [] as string[] };
    const backup = join(local_state, 'backup', session.stamp().at.replace(/\W/g, ''));
    await new FilesystemStore(project).transact(async (transaction) => {
      for (const [path, text] of [...ownedByUser, ...extended, ...shipped]) {
        const exists = existsSync(inside(root, path));
        const edited =
          force && exists && shipped.has(path) && fs.readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== text;
        if (edited) fs.copySync(path, join(backup, portable(root, path)));
        const writes = !exists || edited || extended.has(path);
        if (writes) transaction.write(path, text);
        result[writes ? (exists ? 'updated' : 'created') : 'skipped'].push(portable(root, path));
      }
    });
    const test = project.config.settings.checks.test;
    return {
      ...result,
      backup: existsSync(backup) ? backup : undefined,
      check: {
        name: 'test',
        argv: test ?? null,
        from: existing === undefined ? detected?.from : undefined,
        suggested: test ? undefined : detected?.argv,
      },
      in_git: findRepository(root) !== undefined,
    };
  },
});

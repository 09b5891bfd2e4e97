import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import { configPath } from '../../project/config.js';
import { inside, portable } from '../../project/containment.js';
import { ifPresent } from '../../project/files.js';
import { FilesystemStore } from '../../store/filesystem/filesystem-store.js';
import { LOG_FILE, RECORD_FILE } from '../../store/filesystem/layout.js';
import { renderEvents, renderRecord } from '../../store/filesystem/task-files.js';
import { summaryOf } from '../../store/record.js';
import type { Transaction } from '../../store/store.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';
import { convertConfig } from './config.js';
import { Conversion } from './conversion.js';
import { type ImportPlan, planImport } from './plan.js';

const present = (path: string) => ifPresent(() => readFileSync(path, 'utf8'));

/** The files to write, apart from tasks and pins. The config comes last, since it is what tells a converted project. */
function filesOf({ project, conversion }: ImportPlan): [path: string, text: string][] {
  const isConfig = (path: string) => Number(path === configPath(project.root));
  return [...conversion.writes]
    .filter(([path, text]) => present(path) !== text)
    .sort(([a], [b]) => isConfig(a) - isConfig(b));
}

function write({ project, tasks }: ImportPlan, files: [string, string][], transaction: Transaction, backup: string) {
  const { root } = project;
  for (const path of [...files.map(([file]) => file), ...tasks.map(({ from }) => join(from, RECORD_FILE))]) {
    const text = present(inside(root, path));
    if (text !== undefined) transaction.write(inside(backup, portable(root, path)), text);
  }
  const pins = new Map(tasks.map(({ change, pin }) => [change.record.workflow.hash, pin]));
  for (const [hash, pin] of pins) transaction.pin(hash, pin);
  for (const { change, from, to } of tasks) {
    // Rebuilding searches every task's folder, which only a task that moves has need of.
    if (from !== to) transaction.rebuild(change);
    else {
      transaction.write(inside(from, RECORD_FILE), renderRecord(change.record));
      transaction.write(inside(from, LOG_FILE), renderEvents(change.events));
    }
  }
  for (const [path, text] of files) transaction.write(path, text);
}

async function importProject(session: Session, transaction: Transaction | undefined) {
  const plan = await planImport(session, !transaction);
  const { project, conversion, converted, tasks } = plan;
  const files = filesOf(plan);
  const changed = files.length + tasks.length > 0;
  const backup = join(project.roles.local_state, 'backup', `import-${session.stamp().at.replace(/\W/g, '')}`);
  if (transaction) write(plan, files, transaction, backup);
  return {
    root: project.root,
    dry_run: !transaction,
    changed,
    backup: transaction && changed ? backup : undefined,
    files: files.map(([path]) => portable(project.root, path)),
    workflows: converted.workflows,
    artifact_types: converted.artifacts,
    tasks: tasks.map(({ change: { record } }) => {
      const { id, status, archived_at } = summaryOf(record);
      return { id, status, archived_at };
    }),
    notes: conversion.notes,
    left_out: conversion.left_out,
  };
}

export default operation({
  summary: 'Convert a project of Ruby Owl 0.1 to 1.8, in place.',
  description:
    'The config, workflows, artifact types and tasks are backed up and converted in one change, and no artifact is edited. What cannot be converted is reported and left as it is: mend it, and run this again.',
  access: 'writes',
  input: { dry_run: { type: 'boolean', about: 'Show what would be converted, and change nothing.' } },
  async run(session, { dry_run }) {
    const { root } = session;
    try {
      if (dry_run) return await importProject(session, undefined);
      // The config says where the lock is. Under the lock it is read again, once an interrupted import is taken back.
      const { project } = convertConfig(new Conversion(root));
      return await new FilesystemStore(project).transact((transaction) => importProject(session, transaction));
    } catch (error) {
      if (!(error instanceof OwlError) || error.exitCode !== 1) throw error;
      throw new OwlError('import_failed', error.message, { details: error.details });
    }
  },
});

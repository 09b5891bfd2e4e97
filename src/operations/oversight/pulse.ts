import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { OwlError } from '../../errors.js';
import { hashText } from '../../hash.js';
import { ifPresent, namesIn } from '../../project/files.js';
import { Registry } from '../../project/registry.js';
import { findRepository } from '../../project/repository.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';

/** When a path last changed, and what lies up to `depth` folders below it. */
function stampOf(path: string, depth = 0): unknown[] {
  const stats = ifPresent(() => statSync(path));
  const below = depth > 0 && stats?.isDirectory() ? namesIn(path) : [];
  return [stats?.ctimeMs, stats?.size, ...below.map((name) => stampOf(join(path, name), depth - 1))];
}

async function folderOf(session: Session, task: string | undefined, workflow: string | undefined) {
  try {
    if (task) return (await session.store.load(task)).folder;
    return workflow && dirname(new Registry(session.project, 'workflows').read(workflow).path);
  } catch (error) {
    // The view itself reports what is missing or damaged.
    if (error instanceof OwlError) return undefined;
    throw error;
  }
}

export default operation({
  summary: 'Return a stamp that differs once the project has changed. It costs the same at any number of tasks.',
  access: 'reads',
  input: {
    task: { type: 'string', about: "Also follow the files in this task's folder." },
    workflow: { type: 'string', about: 'Also follow the definitions, and the files of this workflow.' },
  },
  async run(session, { task, workflow }) {
    const { root, roles } = session.project;
    const gitDir = findRepository(root)?.gitDir;
    const folder = await folderOf(session, task, workflow);
    const stamps = [
      await session.store.stamp(),
      stampOf(roles.control, 1),
      // A pull or a checkout changes tasks without Owl.
      gitDir && stampOf(join(gitDir, 'logs/HEAD')),
      (await session.store.claims()).filter(({ is_live }) => is_live).map(({ task_id, by }) => [task_id, by]),
      (await session.store.workers()).length,
      folder && stampOf(folder, 2),
      workflow !== undefined && ['workflows', 'artifacts'].map((kind) => stampOf(join(roles.control, kind), 3)),
    ];
    return { project: basename(root), stamp: hashText(JSON.stringify(stamps)), decides: !session.env.OWL_RUN };
  },
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isError } from '../../errors.js';
import { configPath, newProjectKey } from '../../project/config.js';
import { isWithin, portable } from '../../project/containment.js';
import { openProject, type Project, readConfigText } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import { Checkout } from '../../store/filesystem/checkout.js';
import { Backup, Shelves } from '../../store/filesystem/transfer.js';
import { databaseUrl } from '../../store/open.js';
import { cannotMove } from '../../store/parcel.js';
import { operation, requirePerson } from '../operation.js';
import type { Session } from '../session.js';
import type { Backend } from './backend.js';
import { changedMeanwhile, type Crossing, Tally } from './crossing.js';
import { moveIn } from './move-in.js';
import { moveOut } from './move-out.js';

const PROGRESS_MS = 100;

function pathsToCommit({ root, roles, config }: Project): string[] {
  if (config.settings.private || !findRepository(root)) return [];
  const archive = isWithin(roles.tasks, roles.archive) ? [] : [roles.archive];
  return [configPath(root), roles.tasks, ...archive, join(roles.control, 'machines')]
    .filter((path) => existsSync(path))
    .map((path) => portable(root, path));
}

async function cross(session: Session, to: Backend, parts: Pick<Crossing, 'backup' | 'copied' | 'force'>) {
  const checkout = new Checkout(session.project);
  // Taking the lock settles a switch that was cut short.
  const text = await checkout.exclusively(() => readConfigText(session.root));
  const project = openProject(session.root, text);
  const { config } = project;
  if (
    config.settings.storage.backend === 'filesystem' &&
    to === 'filesystem' &&
    !(config.project.key && session.env.OWL_DATABASE_URL)
  )
    return false;
  const url = databaseUrl(session.env);
  if (config.settings.storage.backend === 'filesystem' || !config.project.id) config.project.key ??= newProjectKey();

  const { Tables, draftsOf } = await import('../../store/postgres/transfer.js');
  const tables = await Tables.open(url, project);
  const [began, argv] = [performance.now(), ['store', 'move']];
  let shownAt = -Infinity;
  const progress: Crossing['progress'] = (doing, done, total) => {
    const elapsedMs = performance.now() - began;
    if (elapsedMs - shownAt >= PROGRESS_MS) {
      shownAt = elapsedMs;
      session.options.onProgress?.({ argv, elapsedMs, lastLine: `${doing}: ${done} of ${total}` });
    }
    return tables.pulse();
  };
  try {
    // Every change in the database takes these two locks in this order.
    const moved = await tables.alone(() =>
      checkout.exclusively(() => {
        if (readConfigText(project.root) !== text) throw changedMeanwhile(configPath(project.root));
        const shelves = new Shelves(project);
        const crossing = { ...parts, session, project, checkout, shelves, tables, draftsOf, progress };
        return to === 'postgres' ? moveIn(crossing) : moveOut(crossing);
      }),
    );
    if (to === 'postgres') await tables.analyze();
    return moved;
  } catch (error) {
    if (!isError(error, 'task_damaged')) throw error;
    throw cannotMove(error.message, 'Mend it with owl doctor --fix, then run the command again.', error.details);
  } finally {
    session.options.onProgress?.({ argv, elapsedMs: performance.now() - began, lastLine: '', ended: true });
  }
}

export default operation({
  summary: 'Move every task to the other store, verify the copy, and only then switch to it.',
  description:
    'The database is the one in OWL_DATABASE_URL. If a move is cut short, the same command finishes it. Commit the result, so that other machines follow.',
  access: 'writes',
  input: {
    to: { type: 'string', required: true, choices: ['postgres', 'filesystem'], about: 'The store to use from now on.' },
    force: {
      type: 'boolean',
      about: 'Take up what the database has kept since a move out whose result was lost. It deletes nothing.',
    },
  },
  async run(session, { to, force = false }) {
    requirePerson(session);
    const [backup, copied] = [new Backup(session.project, session.stamp().at), new Tally()];
    const moved = await cross(session, to, { backup, copied, force });
    const { tasks, events, files } = copied;
    return {
      to,
      moved,
      copied: { tasks, events, files },
      set_aside: backup.setAside,
      backup: existsSync(backup.folder) ? backup.folder : null,
      commit: moved ? pathsToCommit(session.project) : [],
    };
  },
});

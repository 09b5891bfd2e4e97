import { mkdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OwlError } from '../errors.js';
import { hashText } from '../hash.js';
import { inside } from '../project/containment.js';
import { ifPresent, namesIn } from '../project/files.js';
import { ensurePrivateFolder } from '../project/project.js';
import type { Session } from './session.js';

/**
 * A call that loses the database cannot know whether it took effect. It leaves its seed behind, as an empty file's
 * name, and the next call that is the same takes it over.
 */
export async function retriably<T>(session: Session, call: unknown, run: () => Promise<T>): Promise<T> {
  const { local_state } = session.project.roles;
  const folder = inside(local_state, 'retries');
  const key = `${hashText(JSON.stringify([call, session.token, session.env.OWL_TASK, session.stamp().by]))}.`;
  // Of several callers, the one that removes the file has the seed.
  const isTaken = (name: string) => ifPresent(() => (unlinkSync(join(folder, name)), true));
  const left = namesIn(folder).find((name) => name.startsWith(key) && isTaken(name));
  if (left) session.retry(left.slice(key.length));
  try {
    return await run();
  } catch (error) {
    const code = error instanceof OwlError && error.code;
    if (code === 'store_unreachable' || (session.isRetry && (code === 'busy' || code === 'store_refused'))) {
      ensurePrivateFolder(local_state);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, key + session.seed), '');
    }
    throw error;
  }
}

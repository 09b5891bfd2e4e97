// Snapshots copy each uncommitted file, so the copies that nothing needs any more are cleared away now and then.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prune } from '../../system/prune.js';
import { recordIfSound } from './load.js';
import type { Task } from './task.js';
import { workingTreeOf } from './workspace.js';

const DAY_MS = 24 * 3600_000;
const EVERY_MS = 7 * DAY_MS;
const KEPT_MS = 30 * DAY_MS;

/** A tree that is gone is stood in for by its commit, as one from another clone is. */
export async function pruneTrees({ session, record }: Task): Promise<void> {
  const tree = await workingTreeOf(session, record);
  const marker = tree && join(tree.cache, 'pruned');
  const last = marker && statSync(marker, { throwIfNoEntry: false });
  if (!marker || (last && Date.now() - last.mtimeMs < EVERY_MS)) return;
  writeFileSync(marker, '');
  if (!last) return;
  const inUse: string[] = [];
  for (const { id } of await session.store.coders(new Date().toISOString())) {
    const context = JSON.stringify((await recordIfSound(session, id))?.snapshot.context ?? {});
    inUse.push(...(context.match(/(?<="hash":")[\da-f]{40,}/g) ?? []));
  }
  await prune(tree, inUse, Date.now() - KEPT_MS);
}

// From the database to files. The folders are in place before the database is closed, and the switch comes last.
import { join } from 'node:path';
import { OwlError } from '../../errors.js';
import { inside } from '../../project/containment.js';
import { replaceFile } from '../../project/files.js';
import { COPIES } from '../../project/project.js';
import { FilesystemStore, pinFile } from '../../store/filesystem/filesystem-store.js';
import { stampOf } from '../../store/filesystem/transfer-folder.js';
import { batchesOf } from '../../store/parcel.js';
import { switchTo } from './backend.js';
import { type Crossing, refuseEdits } from './crossing.js';
import { reconcile } from './reconcile.js';
import { differenceOf, Verifier } from './verification.js';

async function copyOut(crossing: Crossing, inventory: { id: string; bytes: number }[], foldersLead: boolean) {
  const { project, shelves, tables, draftsOf, backup, copied, progress } = crossing;
  const copies = inside(project.root, COPIES);
  const files = new FilesystemStore(project);
  const verifier = new Verifier(async (hash) => {
    const pin = (await files.pinned(hash)) ? undefined : await tables.pinned(hash);
    if (pin) replaceFile(...pinFile(project, hash, pin));
    return files.pinned(hash);
  });
  const stamps = new Map<string, string>();
  let done = 0;
  for (const batch of batchesOf(inventory, ({ bytes }) => bytes))
    for (const [id, stored] of await tables.read(batch.map((task) => task.id))) {
      const [copy, folder] = [join(copies, id), shelves.folders.get(id)];
      for (const watched of folder ? [copy, folder] : [copy]) stamps.set(watched, stampOf(watched));
      await verifier.carryPins(stored);
      const { parcel: drafted, behind } = draftsOf(stored, copy, verifier.outsidePaths(project, stored, copy), backup);
      const present = folder && { ...shelves.read({ id, folder }), outside: stored.outside };
      const parcel = present
        ? reconcile(foldersLead ? present : drafted, foldersLead ? drafted : present, folder, backup)
        : drafted;
      if (!present || behind.size > 0 || differenceOf(parcel, present)) {
        await verifier.carryPins(parcel);
        verifier.check(parcel, shelves.prepare(parcel, behind));
        copied.add(parcel);
      }
      await progress('Copying and verifying', ++done, inventory.length);
    }
  await refuseEdits(crossing, stamps);
  await shelves.install(backup, (...counts) => progress('Putting in place', ...counts));
}

/** Returns whether there was anything to do. */
export async function moveOut(crossing: Crossing): Promise<boolean> {
  const { project, checkout, shelves, tables, backup, force } = crossing;
  const isOnFiles = project.config.settings.storage.backend === 'filesystem';
  const movedOut = await tables.movedOut();
  const retireCopies = () => backup.take(inside(project.root, COPIES));
  if (isOnFiles && movedOut && !force) {
    if (movedOut === 'here') retireCopies();
    return false;
  }
  if (movedOut === 'elsewhere' && !force)
    throw new OwlError('store_moved', "Another checkout has moved this project's tasks into files already.", {
      fix: 'Get them with git pull. If that checkout is lost, add --force, to take them as the database last had them.',
    });
  const inventory = await tables.inventory();
  if (isOnFiles && inventory.length === 0) return false;

  try {
    shelves.discard();
    await copyOut(crossing, inventory, isOnFiles || movedOut !== undefined);
    await tables.markMovedOut(true);
    await tables.commit();
    await switchTo('filesystem', project, checkout);
    retireCopies();
    return true;
  } finally {
    shelves.discard();
  }
}

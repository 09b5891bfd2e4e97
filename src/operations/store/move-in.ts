// From files to the database. The commit comes before the switch, and the folders leave last.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashArtifact } from '../../artifact/hash.js';
import { inside } from '../../project/containment.js';
import { ifPresent } from '../../project/files.js';
import { COPIES, COPY_NOTE } from '../../project/project.js';
import { FilesystemStore } from '../../store/filesystem/filesystem-store.js';
import { Layout } from '../../store/filesystem/layout.js';
import { stampOf, unfit } from '../../store/filesystem/transfer-folder.js';
import { batchesOf, cannotMove, type Parcel, PARTS } from '../../store/parcel.js';
import { rowOf } from '../../store/record.js';
import type { CodeMarks } from '../../store/store.js';
import { tryGit } from '../../system/git.js';
import { looksSecret } from '../../system/secrets.js';
import { marksSince } from '../engine/code-marks.js';
import { restore } from '../engine/load.js';
import { Session } from '../session.js';
import { setKey, switchTo } from './backend.js';
import { changedMeanwhile, type Crossing, refuseEdits } from './crossing.js';
import { hasAllEventsOf, reconcile } from './reconcile.js';
import { differenceOf, Verifier } from './verification.js';

type Local = Parcel & { folder: string };

const bytesOf = (parcel: Parcel) =>
  PARTS.flatMap((part) => [...parcel[part].values()]).reduce((sum, { length }) => sum + length, 0) +
  parcel.events.length * 500;

const notPulled = (id: string) =>
  cannotMove(
    `This checkout lacks some or all of ${id} as it was when the tasks were moved out of the database.`,
    'Get it with git pull. Or add --force, to go on with what the database has kept of it.',
    { task_id: id },
  );

function* readAll({ shelves }: Crossing, stamps: Map<string, string>): Generator<Local> {
  for (const [id, folder] of shelves.folders) {
    stamps.set(folder, stampOf(folder));
    yield { ...shelves.read({ id, folder }), folder };
  }
}

/** A secret that was kept out of git must not reach the team by another way. */
async function refuseUnfit({ project }: Crossing, { folder, files }: Local): Promise<void> {
  if (files.has(COPY_NOTE)) throw unfit(join(folder, COPY_NOTE), 'has a name that Owl needs for itself');
  for (const path of [...files.keys()].map((name) => join(folder, name)).filter((each) => looksSecret(each)))
    if ((await tryGit(project.root, ['check-ignore', '--quiet', '--', path])).status === 0)
      throw unfit(path, 'looks like a secret and is ignored by git, and the database would share it');
}

/** The database holds these as they were handed in. One that has changed since stays a matter for git. */
function addOutside({ project }: Crossing, verifier: Verifier, local: Local): void {
  for (const [key, path] of verifier.outsidePaths(project, local, local.folder)) {
    const body = ifPresent(() => readFileSync(path));
    const accepted = local.record.snapshot.context.artifacts[key]?.hash;
    if (body && hashArtifact(new TextDecoder().decode(body)) === accepted) local.outside.set(key, body);
  }
}

/** Reads the folders under the lock that the move holds, whichever store the config names. */
class OnFiles extends Session {
  private readonly files: FilesystemStore;

  constructor({ session, project, checkout }: Crossing) {
    super(session.options, false);
    this.files = new FilesystemStore(project, checkout);
  }

  override get store(): FilesystemStore {
    return this.files;
  }
}

async function marksOf(session: Session, { record, folder }: Local): Promise<CodeMarks> {
  const { status, coding } = rowOf(record);
  return status === 'open' && coding ? marksSince(await restore(session, { record, folder })) : {};
}

/** Returns whether there was anything to do. */
export async function moveIn(crossing: Crossing): Promise<boolean> {
  const { project, checkout, shelves, tables, backup, force, copied, progress } = crossing;
  const isOnFiles = project.config.settings.storage.backend === 'filesystem';
  const wasMovedOut = (await tables.movedOut()) !== undefined;
  if (!isOnFiles && !wasMovedOut && shelves.folders.size === 0) return false;

  const stored = new Set((await tables.inventory()).map(({ id }) => id));
  const absent = wasMovedOut && !force && [...stored].find((id) => !shelves.folders.has(id));
  if (absent) throw notPulled(absent);

  const merge = (local: Local, present: Parcel & { isHome: boolean }): Parcel => {
    if (wasMovedOut && hasAllEventsOf(local, present))
      return { ...local, outside: new Map([...present.outside, ...local.outside]) };
    if (wasMovedOut && !force) throw notPulled(local.record.id);
    // A move from here that was cut short left this copy, and the files have been in use since.
    const [first, second] = isOnFiles && present.isHome ? [local, present] : [present, local];
    const merged = reconcile(first, second, local.folder, backup);
    return present.claim?.is_live && !present.isHome ? { ...merged, claim: present.claim } : merged;
  };
  const onFiles = new OnFiles(crossing);
  const verifier = new Verifier(async (hash) => {
    const pin = await onFiles.store.pinned(hash);
    if (pin) await tables.pin(hash, pin);
    return tables.pinned(hash);
  });

  const stamps = new Map<string, string>();
  for (const batch of batchesOf(readAll(crossing, stamps), bytesOf)) {
    const presents = await tables.read(batch.map(({ record }) => record.id).filter((id) => stored.has(id)));
    const outgoing: Parcel[] = [];
    const settlements: { id: string; marks: CodeMarks }[] = [];
    for (const local of batch) {
      const { id } = local.record;
      await refuseUnfit(crossing, local);
      await verifier.carryPins(local);
      addOutside(crossing, verifier, local);
      const present = presents.get(id);
      const parcel = present ? merge(local, present) : local;
      if (parcel.record === local.record) settlements.push({ id, marks: await marksOf(onFiles, local) });
      if (!present || wasMovedOut || differenceOf(parcel, present)) outgoing.push(parcel);
      await tables.pulse();
    }
    await tables.write(outgoing);
    await tables.settle(settlements);
    const copies = await tables.read(outgoing.map(({ record }) => record.id));
    for (const parcel of outgoing) {
      await verifier.carryPins(parcel);
      verifier.check(parcel, copies.get(parcel.record.id));
      copied.add(parcel);
      await tables.pulse();
    }
    await progress('Copying and verifying', stamps.size, shelves.folders.size);
  }
  await refuseEdits(crossing, stamps);
  const late = new Layout(project.roles).held().find(({ folder }) => !stamps.has(folder));
  if (late) throw changedMeanwhile(late.folder);

  // A repeat must find these rows under the same key.
  await setKey(project, checkout);
  // Copies from an earlier time in the database would count as edits of what has been done since.
  if (isOnFiles || (wasMovedOut && shelves.folders.size > 0)) backup.take(inside(project.root, COPIES));
  await tables.markMovedOut(false);
  await tables.commit();
  await switchTo('postgres', project, checkout);
  for (const folder of shelves.folders.values()) backup.take(folder);
  return true;
}

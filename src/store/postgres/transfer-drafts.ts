// What this checkout's copies hold that the database does not.
import { readFileSync } from 'node:fs';
import { ifPresent } from '../../project/files.js';
import { COPY_NOTE } from '../../project/project.js';
import { LOG_FILE, RECORD_FILE } from '../filesystem/layout.js';
import type { Backup } from '../filesystem/transfer.js';
import { readFiles } from '../filesystem/transfer-folder.js';
import type { Parcel } from '../parcel.js';
import { readNote } from './copy-note.js';
import { hashBytes } from './file-table.js';

const hashOf = (body: Buffer | undefined) => body && hashBytes(body);

/**
 * A stored task with the drafts and edits from its copies in `folder`, and the artifacts outside it that this checkout
 * is behind on, by their paths. Where both sides have changed a file, one version is set aside.
 */
export function draftsOf(stored: Parcel, folder: string, outsidePaths: Map<string, string>, backup: Backup) {
  const { id, snapshot } = stored.record;
  const { files: copies, form } = readFiles(folder);
  const bases = new Map(Object.entries(readNote(folder).files));
  copies.delete(COPY_NOTE);

  const files = new Map(stored.files);
  for (const [name, body] of copies) {
    const [local, theirs, base] = [hashBytes(body), hashOf(files.get(name)), bases.get(name)];
    if (local === theirs || local === base) continue;
    if ((theirs ?? base) === base && name !== RECORD_FILE && name !== LOG_FILE) files.set(name, body);
    else backup.keep(id, name, body);
  }

  const behind = new Map<string, Buffer>();
  for (const [key, path] of outsidePaths) {
    const body = stored.outside.get(key);
    const [local, base] = [hashOf(ifPresent(() => readFileSync(path))), bases.get(`/${key}`)];
    if (!body || [local, base].includes(hashBytes(body))) continue;
    // A document of the project goes on changing after its task has ended.
    if (local && snapshot.value.task !== 'open') continue;
    if (!local || local === base) behind.set(path, body);
    else backup.keep(id, `outside/${key}`, body);
  }
  const executable = [...(stored.form.executable ?? []), ...(form.executable ?? [])];
  return { parcel: { ...stored, files, form: { ...stored.form, executable } }, behind };
}

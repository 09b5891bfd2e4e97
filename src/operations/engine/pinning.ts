import { parseJson } from '../../json.js';
import type { Pin } from '../../generated/pin.js';
import { hashText } from '../../hash.js';
import { inside } from '../../project/containment.js';
import { readAuthored, readText, replaceFile } from '../../project/files.js';
import { ensurePrivateFolder } from '../../project/project.js';
import type { DefinitionFile } from '../../project/registry.js';
import { pinHash } from '../../store/record.js';
import type { Session } from '../session.js';

interface Memo {
  hash: string;
  sources: string[];
  contents: string;
}

const contentsOf = (paths: string[]) => hashText(paths.map((path) => readAuthored(path)).join('\0'));

/** A workflow's pin. Reading a workflow and its types takes 15 ms, so the stored pin serves while their files are unchanged. */
export async function pinFor(
  { project, store }: Session,
  file: DefinitionFile,
): Promise<{ pin: Pin; hash: string; isStored: boolean }> {
  const path = inside(project.roles.local_state, `pins/${file.id}.json`);
  const memo = parseJson(readText(path) ?? '') as Partial<Memo> | undefined;
  if (memo?.hash && memo.sources?.[0] === file.path && contentsOf(memo.sources) === memo.contents) {
    const pin = await store.pinned(memo.hash);
    if (pin) return { pin, hash: memo.hash, isStored: true };
  }
  const { pin, sources, verify } = (await import('../../project/workflows.js')).loadWorkflow(project, file);
  const [hash, contents] = [pinHash(pin), contentsOf(sources)];
  const isStored = (await store.pinned(hash)) !== undefined;
  // What is stored was verified when it was stored.
  if (!isStored) await verify();
  ensurePrivateFolder(project.roles.local_state);
  replaceFile(path, JSON.stringify({ hash, sources, contents } satisfies Memo));
  return { pin, hash, isStored };
}

import { join } from 'node:path';
import type { Tree } from '../../machine/state.js';
import { looksSecret, withoutSecrets } from '../../system/secrets.js';
import type { WorkingTree } from '../../system/working-tree.js';

const FILES = 500;

/** What changed between two trees, of the paths in `only` if it is given. Files that look like secrets are left out. */
export async function diffBetween(tree: WorkingTree, from: Tree, to: Tree, maxBytes: number, only?: Set<string>) {
  const changed = await tree.changed(from, to);
  const files = changed.filter((path) => only?.has(path) ?? true);
  const withheld = files.filter((path) => looksSecret(join(tree.repository.folder, path)));
  const unwanted = changed.filter((path) => only?.has(path) === false);
  const patch = await tree.patch(from, to, [...withheld, ...unwanted], maxBytes);
  return {
    files: files.slice(0, FILES),
    total_files: files.length,
    patch: withoutSecrets(patch).slice(0, maxBytes),
    truncated: Buffer.byteLength(patch) >= maxBytes,
    ...(withheld.length > 0 && { withheld }),
  };
}

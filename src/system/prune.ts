import { statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, removeFile } from '../project/files.js';
import { git } from './git.js';
import type { WorkingTree } from './working-tree.js';

/** Removes the private objects that are older than `before`, and that neither `trees` nor a newer object needs. */
export async function prune(
  { cache, repository, env, memos }: WorkingTree,
  trees: string[],
  before: number,
): Promise<void> {
  const folder = join(cache, 'objects');
  const objects = namesIn(folder)
    .filter((shard) => shard.length === 2)
    .flatMap((shard) =>
      namesIn(join(folder, shard)).map((name) => ({ id: shard + name, path: join(folder, shard, name) })),
    )
    .filter(({ id }) => /^[\da-f]+$/.test(id));
  const recent = objects.filter(({ path }) => statSync(path).mtimeMs >= before).map(({ id }) => id);
  const input = [...trees, ...recent, ''].join('\n');
  const args = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--ignore-missing', '--stdin'];
  const needed = new Set((await git(repository.folder, args, { env, input })).split('\n'));
  // The memos and the kept indexes name trees too.
  memos.forget();
  for (const name of namesIn(cache)) if (name.startsWith('base-')) removeFile(join(cache, name));
  for (const { id, path } of objects) if (!needed.has(id)) removeFile(path);
}

import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { portable } from '../../../project/containment.js';
import { looksSecret, withoutSecrets } from '../../../system/secrets.js';
import { MARK } from './out-file.js';

/** As much as git looks at to tell a binary. */
const SNIFFED_BYTES = 8000;

function startOf(path: string, bytes: number): Buffer {
  const start = Buffer.allocUnsafe(bytes);
  const file = openSync(path, 'r');
  try {
    return start.subarray(0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}

/** Decides which files may appear in a snapshot, by name or content. It opens only those that it is asked about. */
export class ShownFiles {
  private readonly listed: Set<string>;
  private readonly root: string;

  /** `paths` are those that are not ignored. */
  constructor(
    root: string,
    readonly paths: string[],
  ) {
    this.root = realpathSync.native(root);
    this.listed = new Set(paths);
  }

  /** Why a file is left out, or undefined if it may be shown. */
  objection(path: string): string | undefined {
    const file = join(this.root, path);
    try {
      const real = realpathSync.native(file);
      if (!this.listed.has(path)) return "ignored, or Owl's own";
      if (!this.listed.has(portable(this.root, real))) return 'a link out of the project, or to what is left out';
      if (!statSync(real).isFile()) return 'not a file';
      if (looksSecret(file) || looksSecret(real)) return 'looks like a secret';
      const start = startOf(real, SNIFFED_BYTES);
      if (start.includes(0)) return 'binary';
      return start.includes(MARK) && start.indexOf(MARK) <= 3 ? 'an earlier snapshot' : undefined;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'not found' : 'unreadable';
    }
  }

  /** A file's first bytes as text. Undefined if they show a secret further in than `objection` looks. */
  start(path: string, bytes: number): string | undefined {
    const real = realpathSync.native(join(this.root, path));
    const text = new TextDecoder().decode(startOf(real, bytes), { stream: true }).replaceAll('\r\n', '\n');
    const asPatch = text.replace(/^/gm, ' ');
    return withoutSecrets(asPatch) === asPatch ? text : undefined;
  }

  size(path: string): number {
    return this.objection(path) ? 0 : statSync(join(this.root, path)).size;
  }
}

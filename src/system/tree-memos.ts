import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, removeFile } from '../project/files.js';

const KEPT = 16;

/** The last few trees that git has worked out. Each is an empty file's name, since replacing a file's contents waits for the disk. */
export class TreeMemos {
  constructor(private readonly folder: string) {}

  /** The oldest first. */
  private names(): string[] {
    return namesIn(this.folder)
      .filter((name) => name.startsWith('memo.'))
      .sort();
  }

  get(key: string): string | undefined {
    return this.names()
      .map((name) => name.split('.'))
      .find((parts) => parts[2] === key)?.[3];
  }

  set(key: string, tree: string): string {
    this.forget(KEPT - 1);
    writeFileSync(join(this.folder, `memo.${Date.now()}.${key}.${tree}`), '');
    return tree;
  }

  forget(kept = 0): void {
    for (const name of this.names().reverse().slice(kept)) removeFile(join(this.folder, name));
  }
}

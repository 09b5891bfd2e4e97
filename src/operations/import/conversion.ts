import { OwlError } from '../../errors.js';
import { portable } from '../../project/containment.js';
import { readAuthored } from '../../project/files.js';

export type Remark = (message: string) => void;

/** What an import will write, and what it has to tell. Making one touches nothing. */
export class Conversion {
  readonly writes = new Map<string, string>();
  /** What was changed or dropped on the way, by the file or task that it concerns. */
  readonly notes: { about: string; message: string }[] = [];
  /** What stays as Ruby Owl left it. */
  readonly left_out: { path: string; reason: string }[] = [];

  constructor(readonly root: string) {}

  /** A file's text as it will be. */
  read(path: string): string | undefined {
    return this.writes.get(path) ?? readAuthored(path);
  }

  remarkOn(about: string): Remark {
    return (message) => {
      this.notes.push({ about: about.startsWith(this.root) ? portable(this.root, about) : about, message });
    };
  }

  /** Converts one thing, so that a fault in it keeps nothing else back. */
  async attempt<T>(path: string, work: () => T | Promise<T>): Promise<T | undefined> {
    const noted = this.notes.length;
    try {
      return await work();
    } catch (error) {
      const { code, message } = OwlError.from(error);
      if (code === 'internal_error') throw error;
      this.notes.length = noted;
      this.left_out.push({ path: portable(this.root, path), reason: message });
      return undefined;
    }
  }
}

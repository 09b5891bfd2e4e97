import { closeSync, fstatSync, openSync, readSync, renameSync } from 'node:fs';
import { ifPresent, removeFile, writeDurably } from '../../../project/files.js';

/** Every file and folder that is searched, as columns. A folder comes before all that is in it. */
export interface Catalogue {
  paths: string[];
  areas: number[];
  /** The position of the task's folder for what lies in one, and else the entry's own. */
  owners: number[];
  /** Three numbers an entry: its time of change, size and inode when it was read. */
  stamps: number[];
}

/** For each term, the entries that have it, each as its position times `WEIGHTS`, plus the term's weight there. */
export type Postings = Map<string, number[]>;
export const WEIGHTS = 256;

const PARTS = [
  'key',
  'paths',
  'areas',
  'owners',
  'stamps',
  'terms',
  'termStarts',
  'postingStarts',
  'postings',
] as const;
type Part = (typeof PARTS)[number];
const HEADER_BYTES = PARTS.length * 8;

/**
 * An inverted index in one file: the lengths of its parts, then the parts. Nothing is parsed: a search bisects the
 * sorted terms and reads only their postings. It is a cache, so one that does not fit is taken for an empty one.
 */
export class IndexFile {
  readonly catalogue: Catalogue;
  private readonly file: number | undefined;
  private readonly places = new Map<Part, { start: number; length: number }>();
  private readonly terms: Buffer;
  private readonly termStarts: Uint32Array;
  private readonly postingStarts: Uint32Array;

  /** `key` names the format and the folders that the index must have been made for. */
  constructor(path: string, key: string) {
    this.file = ifPresent(() => openSync(path, 'r'));
    const lengths = new Float64Array(this.read(0, HEADER_BYTES));
    let start = HEADER_BYTES;
    for (const [at, part] of PARTS.entries()) {
      this.places.set(part, { start, length: lengths[at] ?? 0 });
      start += lengths[at] ?? 0;
    }
    const isWhole = this.file !== undefined && start === fstatSync(this.file).size;
    if (!isWhole || Buffer.from(this.part('key')).toString() !== key) this.places.clear();
    const paths = Buffer.from(this.part('paths')).toString();
    this.catalogue = {
      paths: paths ? paths.split('\0') : [],
      areas: listOf(new Uint8Array(this.part('areas'))),
      owners: listOf(new Uint32Array(this.part('owners'))),
      stamps: listOf(new Float64Array(this.part('stamps'))),
    };
    this.terms = Buffer.from(this.part('terms'));
    this.termStarts = new Uint32Array(this.part('termStarts'));
    this.postingStarts = new Uint32Array(this.part('postingStarts'));
  }

  private read(start: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    if (this.file !== undefined && length > 0) readSync(this.file, bytes, 0, length, start);
    return bytes.buffer;
  }

  private part(part: Part): ArrayBuffer {
    const { start = 0, length = 0 } = this.places.get(part) ?? {};
    return this.read(start, length);
  }

  private termAt(position: number): string {
    return this.terms.toString('utf8', this.termStarts[position], this.termStarts[position + 1]);
  }

  private firstWhere(holds: (term: string) => boolean): number {
    let [low, high] = [0, this.termStarts.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (holds(this.termAt(middle))) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** The terms that start with `prefix`, each with its postings. */
  *startingWith(prefix: string): Generator<[string, Uint32Array]> {
    const first = this.firstWhere((term) => term >= prefix);
    const end = this.firstWhere((term) => term > prefix && !term.startsWith(prefix));
    const offset = (position: number) => this.postingStarts[position] ?? 0;
    const start = (this.places.get('postings')?.start ?? 0) + offset(first) * 4;
    const postings = new Uint32Array(this.read(start, (offset(end) - offset(first)) * 4));
    for (let at = first; at < end; at++)
      yield [this.termAt(at), postings.subarray(offset(at) - offset(first), offset(at + 1) - offset(first))];
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
  }
}

/** Ten times as quick as `Array.from`, which goes through an iterator. */
function listOf(numbers: Uint8Array | Uint32Array | Float64Array): number[] {
  const list = new Array<number>(numbers.length);
  for (let at = 0; at < numbers.length; at++) list[at] = numbers[at] ?? 0;
  return list;
}

function startsOf(lengths: number[]): Uint32Array {
  let sum = 0;
  return Uint32Array.from([0, ...lengths], (length) => (sum += length));
}

export function writeIndex(path: string, key: string, catalogue: Catalogue, postings: Postings): void {
  const terms = [...postings.keys()].sort();
  const lists = terms.map((term) => postings.get(term) ?? []);
  const postingStarts = startsOf(lists.map(({ length }) => length));
  const all = new Uint32Array(postingStarts.at(-1) ?? 0);
  for (const [at, list] of lists.entries()) all.set(list, postingStarts[at]);
  const parts: Record<Part, ArrayBufferView> = {
    key: Buffer.from(key),
    paths: Buffer.from(catalogue.paths.join('\0')),
    areas: Uint8Array.from(catalogue.areas),
    owners: Uint32Array.from(catalogue.owners),
    stamps: Float64Array.from(catalogue.stamps),
    terms: Buffer.from(terms.join('')),
    termStarts: startsOf(terms.map((term) => Buffer.byteLength(term))),
    postingStarts,
    postings: all,
  };
  const views = [Float64Array.from(PARTS, (part) => parts[part].byteLength), ...PARTS.map((part) => parts[part])];
  const bytes = Buffer.concat(views.map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength)));
  const temporary = `${path}.${process.pid}.owl-tmp`;
  try {
    // Flushed first, since a file of the right length that a power cut had left blank would be believed.
    writeDurably(temporary, bytes, 'wx', 0o600);
    renameSync(temporary, path);
  } finally {
    removeFile(temporary);
  }
}

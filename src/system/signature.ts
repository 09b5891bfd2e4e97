import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { hashText } from '../hash.js';
import { ifPresent } from '../project/files.js';

/** What differs between two runs of one failure. */
const NOISE = [
  /\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/g,
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d\d?|\d\d? \w{3})\b/g,
  /\b\d\d?[:_]\d\d[:_]\d\d(?:[._,]\d+)?(?: ?[AP]M)?/g,
  // Runners print a duration only when it is long enough to mention, so its brackets go with it.
  / ?\(?(?<![\w.])(?:\d{1,3}[hm] ?){0,2}\d{1,12}(?:[.,]\d{1,12})? ?(?:[nuµμm]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b\)?/g,
  /\b(?:duration|elapsed|time)\w{0,6}["']?[:= ] ?\d[\d.]*/gi,
  // Unix times, addresses, and the process and thread ids that Node and Rust print.
  /\b1\d{9}(?:\d{3}){0,3}\b|\b0x[\da-f]{8,16}\b|\(node:\d+\)|\bpid[:= ] ?\d+|\(\d+\)(?= panicked)/gi,
];

/** Identifies a failure by its output, without times and temporary paths. */
export function signatureOf(output: string): string {
  const folders = [ifPresent(() => realpathSync(tmpdir())) ?? tmpdir(), tmpdir(), '/tmp', '/var/tmp'];
  // Only the folders that a test made are random. A file's own name may be what tells two failures apart.
  const names = folders.map((folder) => RegExp.escape(folder)).join('|');
  const temporary = new RegExp(`(?:${names})[/\\\\](?:(?:[^\\s'":/\\\\]+[/\\\\])+|[^\\s'":]*)`, 'g');
  return hashText(
    [temporary, ...NOISE].reduce((text, noise) => text.replace(noise, ''), output).replace(/[ \t]+/g, ' '),
  );
}

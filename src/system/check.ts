import { randomBytes } from 'node:crypto';
import { closeSync, fstatSync, mkdirSync, openSync, readSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { uptimeMs } from '../clock.js';
import { ifPresent, removeFile } from '../project/files.js';
import { type Ending, runGroup, whilePaused } from './process-group.js';
import { signatureOf } from './signature.js';

const HEAD_BYTES = 64 * 1024;
const TAIL_BYTES = 192 * 1024;
const SPILL_BYTES = 32 * 1024 * 1024;
const POLL_MS = 25;

export interface CheckRequest {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  log: string;
  onProgress?: (elapsedMs: number, lastLine: string) => void;
}

export interface CheckResult extends Omit<Ending, 'error'> {
  ms: number;
  /** Identifies a failure. Working it out takes a millisecond, which a pass need not spend. */
  sign: () => string;
  /** Its start and end, as kept in the log. */
  output: string;
}

/**
 * Runs a check. Its output goes straight to a file that is cut back whenever it grows large, so none of it passes
 * through Owl's memory, stdout and stderr stay in order, and a leftover child cannot hold a pipe open.
 */
export async function runCheck({ argv, cwd, env, timeoutMs, log, onProgress }: CheckRequest): Promise<CheckResult> {
  mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
  // Two runs of one gate can overlap, and each must cut back its own file.
  const spool = `${log}.${randomBytes(6).toString('hex')}`;
  const file = openSync(spool, 'ax+', 0o600);
  const read = (from: number, to: number, into = Buffer.allocUnsafe(to - from)) =>
    into.subarray(0, readSync(file, into, 0, to - from, from));
  const spare = Buffer.allocUnsafe(TAIL_BYTES);
  let head: Buffer | undefined;
  let beforeCut: Buffer = Buffer.alloc(0);
  const began = uptimeMs();
  let group: number | undefined;
  const running = runGroup(argv, { cwd, env, stdio: ['ignore', file, file] }, timeoutMs, ({ pid }) => (group = pid));
  let polls = 0;
  const poll = setInterval(() => {
    const { size } = fstatSync(file);
    if (onProgress && polls++ % 8 === 0)
      onProgress(uptimeMs() - began, lastLine(read(Math.max(0, size - 500), size).toString()));
    if (size < SPILL_BYTES) return;
    head ??= read(0, HEAD_BYTES);
    // What it wrote between the reading and the cut would be lost, and that may be its last lines.
    whilePaused(group, () => {
      const end = fstatSync(file).size;
      beforeCut = read(end - TAIL_BYTES, end, spare);
      ifPresent(() => truncateSync(spool));
    });
  }, POLL_MS);

  try {
    const { error, ...ending } = await running;
    const ms = Math.round(uptimeMs() - began);
    const { size } = fstatSync(file);
    if (size > HEAD_BYTES + TAIL_BYTES) head ??= read(0, HEAD_BYTES);
    const end = head
      ? Buffer.concat([beforeCut, read(Math.max(0, size - TAIL_BYTES), size)]).subarray(-TAIL_BYTES)
      : read(0, size);
    const output = stripVTControlCharacters(
      error ?? (head ? `${head.toString()}\n[output left out]\n${end.toString()}` : end.toString()),
    );
    // Overwriting a file waits for the disk, and making a new one does not.
    removeFile(log);
    writeFileSync(log, output, { mode: 0o600 });
    // Where a long output was cut depends on timing, so only its last lines are signed.
    const signed = head ? output.slice(-HEAD_BYTES).split('\n').slice(1).slice(-200).join('\n') : output;
    return {
      ...ending,
      ms,
      output,
      sign: () => signatureOf(`${ending.ending} ${String(ending.exit_code)}\n${signed}`),
    };
  } finally {
    clearInterval(poll);
    closeSync(file);
    removeFile(spool);
  }
}

function lastLine(text: string): string {
  return (
    stripVTControlCharacters(text)
      .trimEnd()
      .split(/[\r\n]/)
      .at(-1) ?? ''
  );
}

import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';

function noteFault({ code }: NodeJS.ErrnoException): void {
  // A reader such as `head` has seen enough.
  if (code !== 'EPIPE') process.exitCode = 3;
}

export function stdoutStream(): NodeJS.WriteStream {
  return process.stdout.off('error', noteFault).on('error', noteFault);
}

/** Prints a command's one result. Starting Node's stream takes two milliseconds, so it gets only what needs it. */
export function print(text: string): void {
  const bytes = Buffer.from(text);
  let sent = 0;
  try {
    // A console on Windows takes no UTF-8.
    if (!isatty(1)) sent = writeSync(1, bytes);
  } catch {
    // The stream waits for room in a full pipe, and reports any other fault.
  }
  if (sent < bytes.length) stdoutStream().write(bytes.subarray(sent));
}

// Times one program and prints the result. It is a small process of its own, because forking a large one is slow, and
// on Linux a child's peak memory starts at its parent's.
import { spawn } from 'node:child_process';

/** @typedef {{ ms: number, status: number | null, timedOut: boolean, stdout: string, stderr: string }} Timed */

const [timeout, ...args] = process.argv.slice(2);
const output = { stdout: '', stderr: '', timedOut: false };
const hasGroups = process.platform !== 'win32';

const began = performance.now();
const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'], detached: hasGroups });
child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));

const timer = setTimeout(() => {
  output.timedOut = true;
  // Backlog.md's launcher starts a second process, which must end too.
  if (child.pid) process.kill(hasGroups ? -child.pid : child.pid, 'SIGKILL');
}, Number(timeout));

child.on('close', (status) => {
  const ms = performance.now() - began;
  clearTimeout(timer);
  console.log(JSON.stringify({ ms, status, ...output }));
});

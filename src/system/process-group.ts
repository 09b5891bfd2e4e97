import { type ChildProcess, spawn, spawnSync, type SpawnOptions } from 'node:child_process';
import crossSpawn from 'cross-spawn';

const GRACE_MS = 2000;
/** Node fires a longer timer at once. */
const LONGEST_MS = 2 ** 31 - 1;
const windows = process.platform === 'win32';

export interface Ending {
  ending: 'exited' | 'killed' | 'timed_out' | 'not_started';
  exit_code: number | null;
  /** Why it did not start. */
  error?: string;
}

/** Runs a program, with no shell, in a process group that is gone when this returns or when Owl dies. */
export function runGroup(
  [program = '', ...args]: string[],
  options: SpawnOptions,
  timeoutMs: number,
  started?: (child: ChildProcess) => void,
): Promise<Ending> {
  return new Promise((resolve) => {
    const failed = (error: Error) => resolve({ ending: 'not_started', exit_code: null, error: error.message });
    let child: ChildProcess;
    try {
      child = crossSpawn(program, args, { ...options, detached: !windows, windowsHide: true });
    } catch (error) {
      failed(error as Error);
      return;
    }
    child.on('error', failed);
    const { pid } = child;
    if (pid === undefined) return;
    started?.(child);

    const watchdog = windows ? undefined : watch(pid);
    let strays: number[] | undefined;
    let timer = setTimeout(
      () => {
        strays = descendantsOf(pid);
        signal(pid, strays, 'SIGTERM');
        timer = setTimeout(() => signal(pid, strays, 'SIGKILL'), GRACE_MS);
      },
      Math.min(timeoutMs, LONGEST_MS),
    );
    child.on('exit', (code) => {
      clearTimeout(timer);
      if (!windows) signal(pid, strays, 'SIGKILL');
      watchdog?.kill('SIGKILL');
      resolve(
        strays
          ? { ending: 'timed_out', exit_code: null }
          : { ending: code === null ? 'killed' : 'exited', exit_code: code },
      );
    });
  });
}

/** Prints the descendants of a process, those that have left its group included. It is shell, for the watchdog's sake. */
const listDescendants = (root: number) =>
  `ps -A -o pid= -o ppid= | awk '{ up[$1] = $2 } END { for (p in up) for (q = p; q > 1 && n[p]++ < 999; ) if ((q = up[q]) == ${root}) print p }'`;

/** Ends the group once Owl's end of a pipe closes, which the kernel does however Owl dies. */
function watch(group: number): ChildProcess {
  const watchdog = spawn('/bin/sh', ['-c', `read _; kill -s KILL -- -${group} $(${listDescendants(group)})`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return watchdog.on('error', () => undefined);
}

function descendantsOf(root: number): number[] {
  if (windows) return [];
  const { stdout } = spawnSync('/bin/sh', ['-c', listDescendants(root)], { encoding: 'utf8' });
  return ((stdout as string | null)?.match(/\d+/g) ?? []).map(Number);
}

function signal(group: number, strays: number[] | undefined, name: NodeJS.Signals): void {
  if (windows) return void spawnSync('taskkill', ['/pid', String(group), '/t', '/f']);
  for (const target of [-group, ...(strays ?? [])]) {
    try {
      process.kill(target, name);
    } catch {
      // It has ended already.
    }
  }
}

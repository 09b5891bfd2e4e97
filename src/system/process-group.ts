import { AsyncLocalStorage } from 'node:async_hooks';
import { type ChildProcess, spawn, spawnSync, type SpawnOptions } from 'node:child_process';
import { spawn as crossSpawn } from 'cross-spawn';

const GRACE_MS = 2000;
const UNWATCHED_MS = 5;
/** Node fires a longer timer at once. */
const LONGEST_MS = 2 ** 31 - 1;
const windows = process.platform === 'win32';

export interface Ending {
  ending: 'exited' | 'killed' | 'timed_out' | 'not_started';
  exit_code: number | null;
  /** Why it did not start. */
  error?: string;
}

const stops = new AsyncLocalStorage<AbortSignal>();

/** Once `stop` aborts, every group that `work` runs is ended, and its `runGroup` throws the reason in place of a result. */
export function stoppable<T>(stop: AbortSignal, work: () => Promise<T>): Promise<T> {
  return stops.run(stop, work);
}

/** Runs a program, with no shell, in a process group that is gone when this returns or when Owl dies. */
export function runGroup(
  [program = '', ...args]: string[],
  options: SpawnOptions,
  timeoutMs: number,
  started?: (child: ChildProcess) => void,
): Promise<Ending> {
  const stop = stops.getStore();
  return new Promise((resolve, reject) => {
    stop?.throwIfAborted();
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

    // Starting the watchdog takes longer than the quickest checks do.
    let watchdog: ChildProcess | undefined;
    const watching = windows ? undefined : setTimeout(() => (watchdog = watch(pid)), UNWATCHED_MS);
    let strays: number[] | undefined;
    const end = () => {
      clearTimeout(timer);
      strays ??= descendantsOf(pid);
      signal(pid, strays, 'SIGTERM');
      timer = setTimeout(() => signal(pid, strays, 'SIGKILL'), GRACE_MS);
    };
    let timer = setTimeout(end, Math.min(timeoutMs, LONGEST_MS));
    stop?.addEventListener('abort', end);
    child.on('exit', (code) => {
      clearTimeout(timer);
      stop?.removeEventListener('abort', end);
      if (!windows) signal(pid, strays, 'SIGKILL');
      clearTimeout(watching);
      watchdog?.kill('SIGKILL');
      if (stop?.aborted) reject(stop.reason as Error);
      resolve(
        strays
          ? { ending: 'timed_out', exit_code: null }
          : { ending: code === null ? 'killed' : 'exited', exit_code: code },
      );
    });
  });
}

/** Holds a group still for as long as `work` takes. Windows has no way to. */
export function whilePaused(group: number | undefined, work: () => void): void {
  const send = (name: NodeJS.Signals) => {
    if (!windows && group) signal(group, [], name);
  };
  send('SIGSTOP');
  try {
    work();
  } finally {
    send('SIGCONT');
  }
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

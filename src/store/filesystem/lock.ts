import { closeSync, constants, openSync } from 'node:fs';
import { uptimeMs } from '../../clock.js';
import { OwlError } from '../../errors.js';

const PATIENCE_MS = 60_000;

/** Runs `work` under a kernel lock. It dies with its holder, so there is never a stale one to wait out. */
export async function withLock<T>(path: string, work: () => Promise<T>, patienceMs = PATIENCE_MS): Promise<T> {
  const native = await import('fs-native-extensions');
  const file = openSync(path, constants.O_RDWR | constants.O_CREAT);
  try {
    const began = uptimeMs();
    while (!tryLock(() => native.tryLock(file))) {
      const waited = uptimeMs() - began;
      if (waited > patienceMs)
        throw new OwlError('busy', `Another process has held ${path} for ${patienceMs / 1000} s.`);
      await new Promise((resolve) => setTimeout(resolve, pauseAfter(waited)));
    }
    return await work();
  } finally {
    closeSync(file);
  }
}

/**
 * A short wait stays short. A crowd tries seldom, which leaves the processor to the holder, and those who have waited
 * longest try most often, so that nobody starves.
 */
function pauseAfter(waited: number): number {
  return 1 + Math.random() * Math.min(2 + waited / 4, 100_000_000 / waited ** 2, 100);
}

/** On Windows the library throws for a lock that is held. */
function tryLock(attempt: () => boolean): boolean {
  try {
    return attempt();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EBUSY') return false;
    throw error;
  }
}

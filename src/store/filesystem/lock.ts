import { closeSync, constants, openSync } from 'node:fs';
import { OwlError } from '../../errors.js';

const PATIENCE_MS = 60_000;

/** Runs `work` under a kernel lock. It dies with its holder, so there is never a stale one to wait out. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const { default: native } = await import('fs-native-extensions');
  const file = openSync(path, constants.O_RDWR | constants.O_CREAT);
  try {
    const deadline = Date.now() + PATIENCE_MS;
    while (!tryLock(() => native.tryLock(file))) {
      if (Date.now() > deadline)
        throw new OwlError('busy', `Another process has held ${path} for ${PATIENCE_MS / 1000} s.`);
      await new Promise((resolve) => setTimeout(resolve, 2 + Math.random() * 10));
    }
    return await work();
  } finally {
    closeSync(file);
  }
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

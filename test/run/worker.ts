// A real `owl run --watch`, whose log a test follows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { bin } from '../support/project.js';

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 100 });

/** Starts a worker in a checkout. It is ended with the test. */
export function startWorker(p, { args = [], env = {}, agent = 'standin' } = {}) {
  const child = spawn(process.execPath, [bin, 'run', '--watch', '--agent', agent, ...args], {
    cwd: p.root,
    env: { ...p.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const worker = {
    child,
    log: '',
    summary: '',
    ended: once(child, 'close').then(([exit]) => exit),
    says: (words) =>
      until(() => {
        if (!worker.log.includes(words) && child.exitCode !== null) throw new Error(`It ended:\n${worker.log}`);
        return worker.log.includes(words);
      }),
    stop: () => (child.kill(), worker.ended),
  };
  child.stderr.setEncoding('utf8').on('data', (text) => (worker.log += text));
  child.stdout.setEncoding('utf8').on('data', (text) => (worker.summary += text));
  onTestFinished(async () => void (child.kill('SIGKILL'), await worker.ended));
  return worker;
}

/** An agent that works until the test lets it go. */
export const waitsForGo = ({ notes }) => {
  const timer = setInterval(() => notes('go').length && clearInterval(timer), 20);
};

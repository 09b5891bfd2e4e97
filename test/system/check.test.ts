import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { runCheck } from '../../src/system/check.js';
import { begin } from '../gates/fixtures.js';
import { node, scratch } from '../support/project.js';

const run = (argv, { cwd = scratch(), ...more } = {}) =>
  runCheck({
    argv,
    cwd,
    env: { PATH: process.env.PATH },
    timeoutMs: 60_000,
    log: join(cwd, 'logs/check.log'),
    ...more,
  });

/** Three generations that ignore SIGTERM, of which the last leaves the process group. Each notes its id. */
const family = `const depth = Number(process.argv[2] ?? 0);
process.on('SIGTERM', () => {});
if (depth < 2) require('child_process').spawn(process.execPath, [__filename, depth + 1], { stdio: 'inherit', detached: depth === 1 });
require('fs').appendFileSync('pids', process.pid + '\\n');
setTimeout(() => {}, 100_000);`;
const hangs = [process.execPath, 'family.cjs'];
const pidsIn = (folder) => readFileSync(join(folder, 'pids'), 'utf8').split('\n').filter(Boolean);
const living = (pids) =>
  spawnSync('ps', ['-o', 'stat=', '-p', pids.join()], { encoding: 'utf8' }).stdout.match(/^\s*[^Z\s]/gm) ?? [];
const allEnd = (pids) => vi.waitFor(() => expect(living(pids)).toEqual([]), 20_000);

describe('a check that hangs', () => {
  it('leaves no process behind at its timeout', async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'family.cjs'), family);
    writeFileSync(join(cwd, 'pids'), '');
    // The clock is moved by hand, so that the timeout comes once all three are running, however slow the machine.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const running = run(hangs, { cwd, timeoutMs: 900_000 });
    await vi.waitUntil(() => pidsIn(cwd).length === 3, 30_000);
    vi.runOnlyPendingTimers().runOnlyPendingTimers().useRealTimers();
    expect(await running).toMatchObject({ ending: 'timed_out', exit_code: null });
    await allEnd(pidsIn(cwd));
  });

  it.each(['SIGKILL', 'SIGINT'])('leaves no process behind, and costs no attempt, when Owl gets %s', async (signal) => {
    const t = await begin(
      [{ id: 'build', gates: [{ run: hangs }] }],
      {},
      { files: { 'family.cjs': family, pids: '' } },
    );
    const owl = t.p.start('step', 'complete', 'build');
    await vi.waitUntil(() => pidsIn(t.p.root).length === 3, 30_000);
    expect(living(pidsIn(t.p.root))).toHaveLength(3);
    owl.child.kill(signal);
    await owl;
    await allEnd(pidsIn(t.p.root));
    expect(await t.steps()).toEqual({ build: 'ready' });
  });
});

it('ends what a finished check left running', async () => {
  const cwd = scratch();
  expect(await run(['sh', '-c', 'sleep 100 & echo $! > pids'], { cwd })).toMatchObject({ exit_code: 0 });
  await allEnd(pidsIn(cwd));
});

it('honours a timeout that is too long for a timer', async () => {
  expect((await run(node(''), { timeoutMs: 2 ** 32 })).ending).toBe('exited');
});

it('uses no more memory for a gigabyte of output than for a line, and keeps a small private log', async () => {
  const peak = 'process.on("exit", () => require("fs").writeFileSync("peak", String(process.resourceUsage().maxRSS)))';
  const printing = (id, bytes) => ({
    id,
    requires: [],
    gates: [{ run: ['sh', '-c', `echo first; yes a line of output | head -c ${bytes}; echo last; exit 1`] }],
  });
  const t = await begin([printing('line', 17), printing('flood', 2 ** 30)], {}, { files: { 'peak.cjs': peak } });
  const [line, flood] = ['line', 'flood'].map((step) => {
    const { error } = t.p.owl('step', 'complete', step, { env: { NODE_OPTIONS: '--require ./peak.cjs' } });
    return { ...error.details, kilobytes: Number(t.p.read('peak')) };
  });
  expect(flood.kilobytes).toBeLessThan(line.kilobytes * 1.15);
  expect(flood.output).toMatch(/^first\n[^]*last$/);
  expect(statSync(flood.log).size).toBeLessThan(300_000);
  expect(statSync(flood.log).mode & 0o077).toBe(0);
  expect(readdirSync(join(flood.log, '..'))).toHaveLength(2);
});

it('keeps every line that a check prints while its long output is being cut back', async () => {
  const counts = 'head -c 34000000 /dev/zero; i=0; while [ $i -lt 20000 ]; do echo $i; i=$((i+1)); done';
  const { output } = await run(['sh', '-c', counts]);
  expect(output.slice(output.lastIndexOf('\0') + 1).split('\n')).toHaveLength(20_001);
});

it('keeps apart the output of two runs of one gate', async () => {
  const cwd = scratch();
  const runs = await Promise.all(['one', 'two'].map((word) => run(['echo', word], { cwd })));
  expect(runs.map(({ output }) => output)).toEqual(['one\n', 'two\n']);
});

it('reports the last line while the check runs', async () => {
  const cwd = scratch();
  const waits = node(
    `console.log('one\\n\\x1b[32mtwo\\x1b[0m'); setInterval(() => fs.existsSync('seen') && process.exit(), 10)`,
  );
  const onProgress = (_, line) => line === 'two' && writeFileSync(join(cwd, 'seen'), '');
  expect(await run(waits, { cwd, onProgress })).toMatchObject({ exit_code: 0, output: 'one\ntwo\n' });
});

it.each(['spec', 'tap'])(
  "signs node:test's %s output without its times, colours and temporary paths",
  async (reporter) => {
    const cwd = scratch();
    const signature = async (actual, FORCE_COLOR) => {
      writeFileSync(
        join(cwd, 'a.test.cjs'),
        `require('node:test')('adds', async () => {
        console.log(new Date().toISOString(), require('path').join(require('os').tmpdir(), 'case-' + Math.random(), 'out.json'));
        await new Promise((resolve) => setTimeout(resolve, Math.random() * 30));
        require('assert').strictEqual(${actual}, 4);
      });`,
      );
      const result = await run([process.execPath, '--test', `--test-reporter=${reporter}`], {
        cwd,
        env: { FORCE_COLOR },
      });
      expect(result).toMatchObject({ exit_code: 1, output: expect.stringContaining(`${actual} !== 4`) });
      return result.sign();
    };
    const first = await signature(5, '0');
    expect(await signature(5, '1')).toBe(first);
    expect(await signature(6, '0')).not.toBe(first);
  },
);

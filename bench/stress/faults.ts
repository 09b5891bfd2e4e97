import { cpSync, utimesSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { splitZ } from '../../src/system/git.js';
import { changes } from './changes.js';
import { footprint } from './footprint.js';
import { answerOf, inScratch, type Report, type Run, Sandbox } from './sandbox.js';
import { shuffled } from './shuffle.js';

const injector = fileURLToPath(new URL('inject.cjs', import.meta.url));
const NEXT = ['task', 'list'];

/** A project just before a change, with the states in which it may be found afterwards. */
interface Scene {
  name: string;
  project: Sandbox;
  command: string[];
  writes: string[];
  nothing: string[];
  all: string;
}

/** A fault in the change, and perhaps a second in the command that recovers from it. */
interface Trial {
  scene: Scene;
  fault: string;
  second?: string;
}

const broken = (project: Sandbox, command: string[], fault: string) =>
  project.run(command, { node: ['--require', injector], env: { STRESS_FAULT: fault } });

const writesOf = ({ stderr }: Run) => stderr.split('\n').filter(Boolean);

function inCopy<T>({ root }: Sandbox, work: (copy: Sandbox) => Promise<T>): Promise<T> {
  return inScratch((folder) => {
    cpSync(root, folder, { recursive: true, filter: (path) => !path.endsWith('.sample') });
    const copy = new Sandbox(folder);
    // Git reads again a file from the present second, so the number of writes would depend on the clock.
    const past = new Date(Date.now() - 60_000);
    for (const path of splitZ(copy.git('ls-files', '-z'))) utimesSync(join(folder, path), past, past);
    return work(copy);
  });
}

const closings = (writes: string[]) =>
  writes.flatMap((write, at) => (/^unlinkSync .*journal\.json$/.test(write) ? [at + 1] : []));

async function setScene(name: string, project: Sandbox, command: string[]): Promise<Scene> {
  project.commit();
  const { writes, all } = await inCopy(project, async (copy) => {
    const run = await broken(copy, command, 'trace');
    if (run.status !== 0) throw new Error(`${name} fails without a fault: ${run.stdout}`);
    return { writes: writesOf(run), all: footprint(copy) };
  });
  // A step with an action is handed in first. Nothing of the action is done then, and the step is `acting`.
  const handedIn = closings(writes)
    .slice(0, -1)
    .map((at) =>
      inCopy(project, async (copy) => {
        await broken(copy, command, `kill:${at + 1}`);
        return footprint(copy);
      }),
    );
  return { name, project, command, writes, all, nothing: [footprint(project), ...(await Promise.all(handedIn))] };
}

function faultsAt(writes: string[], kind: string, applies = /./): string[] {
  return writes.flatMap((write, at) => (applies.test(write) ? [`${kind}:${at + 1}`] : []));
}

const killsAt = (writes: string[]) => [...faultsAt(writes, 'kill'), ...faultsAt(writes, 'tear', /^(write|append)/)];

/** Each write of the recovery that follows a kill at `at`. */
function recoveries(scene: Scene, at: number): Promise<Trial[]> {
  const fault = `kill:${at}`;
  return inCopy(scene.project, async (copy) => {
    await broken(copy, scene.command, fault);
    return killsAt(writesOf(await broken(copy, NEXT, 'trace'))).map((second) => ({ scene, fault, second }));
  });
}

function attempt({ scene, fault, second }: Trial) {
  return inCopy(scene.project, async (copy) => {
    const runs = [await broken(copy, scene.command, fault), ...(second ? [await broken(copy, NEXT, second)] : [])];
    const next = await copy.run(NEXT);
    const state = footprint(copy);
    const outcome = state === scene.all ? 'all' : scene.nothing.includes(state) ? 'nothing' : 'part';
    const answer = answerOf(runs[0] ?? next);
    const isKill = /^(kill|tear)/.test(fault);
    const faults = [
      outcome === 'part' && 'the next command saw a part of the change',
      isKill && runs.some(({ signal }) => signal !== 'SIGKILL') && 'the kill missed',
      answer.ok && outcome !== 'all' && 'it said ok, and the change is not there',
      !isKill && !answer.ok && answer.error.code !== 'io_error' && `it ended with ${JSON.stringify(answer.error)}`,
      (next.status !== 0 || next.stdout.includes('"damaged"')) && `the next command said ${next.stdout}`,
      outcome === 'nothing' &&
        ((await copy.run(scene.command)).status !== 0 || footprint(copy) !== scene.all) &&
        'the command did not work when it was run again',
      await copy.complaint(),
    ];
    const place = `${scene.name}, ${fault} (${scene.writes[Number(fault.split(':')[1]) - 1] ?? ''})${second ? `, then ${second}` : ''}`;
    return { outcome, ms: next.ms, violations: faults.flatMap((found) => (found ? [`${place}: ${found}`] : [])) };
  });
}

async function attemptAll(trials: Trial[]) {
  const results: Awaited<ReturnType<typeof attempt>>[] = [];
  const queue = trials.values();
  const worker = async () => {
    for (const trial of queue) results.push(await attempt(trial));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  return results;
}

/**
 * Breaks off create, complete, publish and a family's archive at their writes. Given enough trials, it kills at every
 * write, then at every write of the largest recoveries, and then in recoveries from other points, chosen by the seed.
 */
export function faults({ kills, errors, seed }: { kills: number; errors: number; seed: number }): Promise<Report> {
  return inScratch(async (folder) => {
    const scenes: Scene[] = [];
    for (const [name, prepare] of Object.entries(changes)) {
      const project = await Sandbox.create(join(folder, name));
      scenes.push(await setScene(name, project, await prepare(project)));
    }
    const trialsOf = (faultsIn: (writes: string[]) => string[]): Trial[] =>
      scenes.flatMap((scene) => faultsIn(scene.writes).map((fault) => ({ scene, fault })));

    const direct = trialsOf(killsAt);
    const largest = await Promise.all(scenes.map((scene) => recoveries(scene, closings(scene.writes).at(-1) ?? 0)));
    const killed = shuffled([...direct, ...largest.flat()], seed).slice(0, kills);
    for (const { scene, fault } of shuffled(
      trialsOf((writes) => faultsAt(writes, 'kill')),
      seed,
    )) {
      if (killed.length >= kills) break;
      const more = shuffled(await recoveries(scene, Number(fault.split(':')[1])), seed);
      killed.push(...more.slice(0, Math.min(8, kills - killed.length)));
    }
    const possible = trialsOf((writes) => [
      ...faultsAt(writes, 'full', /^(open|write|append|mkdir|fsync)/),
      ...faultsAt(writes, 'rename', /^rename/),
      ...faultsAt(writes, 'eio'),
    ]);
    const failed = shuffled(possible, seed).slice(0, errors);

    const results = await attemptAll([...killed, ...failed]);
    const seen = (outcome: string) => results.filter((result) => result.outcome === outcome).length;
    const failures = (kind: string) => failed.filter(({ fault }) => fault.startsWith(kind)).length;
    const recovering = killed.filter(({ second }) => second).length;
    return {
      figures: [
        ['Writes in each change', scenes.map(({ name, writes }) => `${name} ${writes.length}`).join(', ')],
        ['Trials with `kill -9`', killed.length],
        [
          'Points of a change at which it was killed, half-done writes included',
          `${killed.length - recovering} of ${direct.length}`,
        ],
        ['Trials with a second kill, during recovery', recovering],
        [
          'Trials with a full disk, failing renames, one I/O error',
          `${failures('full')}, ${failures('rename')}, ${failures('eio')} (${failed.length} of ${possible.length} points)`,
        ],
        ['The next command saw all, nothing, a part', `${seen('all')}, ${seen('nothing')}, ${seen('part')}`],
        ['Slowest next command', `${Math.round(Math.max(...results.map(({ ms }) => ms)))} ms`],
      ],
      violations: results.flatMap(({ violations }) => violations),
    };
  });
}

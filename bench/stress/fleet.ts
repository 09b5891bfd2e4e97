import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { PostgresServer } from '../postgres-server.js';
import { audit } from './fleet-audit.js';
import { bin, env, inScratch, type Report, Sandbox } from './sandbox.js';

const AGENT = fileURLToPath(new URL('fleet-agent.sh', import.meta.url));
const OUTAGE_MS = 3000;
/** A fleet that finishes nothing for so long is stuck. */
const STANDSTILL_MS = 90_000;

/** Every tenth task also writes code, and pushes it to the branch that all share. */
async function prepare(folder: string, url: string, tasks: number) {
  const made = await Sandbox.create(join(folder, 'origin'));
  const set = (key: string, value: string) => made.api.setConfig({ key: `settings.${key}`, value });
  await set('agents.standin.command', JSON.stringify(['sh', AGENT, join(folder, 'starts')]));
  await made.api.newArtifactType({ id: 'note', body: 'id: note\ntitle: Note\n' });
  const artifacts = { draft: { type: 'note' }, answer: { type: 'note' } };
  const steps = [
    { id: 'draft', creates: ['draft'] },
    { id: 'answer', creates: ['answer'], gates: [{ judge: 'It answers the draft.' }] },
  ];
  await made.workflow('paper', [...steps, { id: 'close' }], { artifacts });
  await made.workflow('change', [...steps, { id: 'code' }, { id: 'commit', action: 'commit' }], { artifacts });
  const origin = new Sandbox(made.root, { OWL_DATABASE_URL: url });
  await origin.api.setConfig({ key: 'settings.storage.backend', value: 'postgres' });
  origin.commit();
  origin.git('clone', '--quiet', '--bare', '.', join(folder, 'remote.git'));
  const ids = new Map<string, string>();
  for (let at = 0; at < tasks; at++) {
    const workflow = at % 10 === 9 ? 'change' : 'paper';
    ids.set(await origin.task(`Task ${at}`, workflow), workflow);
  }
  return { origin, ids };
}

function startWorker(origin: Sandbox, folder: string, name: string, url: string) {
  const cwd = join(folder, name);
  const settings = ['user.name=Worker', 'user.email=worker@example.invalid'].flatMap((pair) => ['--config', pair]);
  origin.git('clone', '--quiet', ...settings, join(folder, 'remote.git'), cwd);
  const child = spawn(process.execPath, [bin, 'run', '--watch', '--agent', 'standin'], {
    cwd,
    env: { ...env, OWL_DATABASE_URL: url, OWL_ACTOR: name },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const worker = { name, child, log: '', ended: once(child, 'close') };
  child.stderr.setEncoding('utf8').on('data', (text: string) => (worker.log += text));
  return worker;
}

async function trial(
  server: PostgresServer,
  folder: string,
  size: { workers: number; tasks: number },
): Promise<Report> {
  const url = server.url();
  const { origin, ids } = await prepare(folder, url, size.tasks);
  const count = async (rows: string) =>
    (await server.query<{ n: number }>(`SELECT count(*)::integer AS n FROM ${rows}`).catch(() => []))[0]?.n ?? -1;
  const finished = () => count('owl_tasks WHERE NOT is_open');
  async function reaches(goal: number, measure: () => Promise<number>): Promise<void> {
    for (let best = 0, since = Date.now(); best < goal && Date.now() - since < STANDSTILL_MS;) {
      await setTimeout(200);
      const now = await measure();
      if (now > best) [best, since] = [now, Date.now()];
    }
  }

  const began = Date.now();
  const workers = Array.from({ length: size.workers }, (_, at) => startWorker(origin, folder, `worker-${at + 1}`, url));
  let atKill, heldAtKill, awayMs, seconds;
  try {
    await reaches(size.tasks / 2, finished);
    [atKill, heldAtKill] = [await finished(), await count('owl_tasks WHERE claim IS NOT NULL')];
    const killed = Date.now();
    await server.kill();
    await setTimeout(OUTAGE_MS);
    await server.start();
    awayMs = Date.now() - killed;
    await reaches(size.tasks, finished);
    seconds = (Date.now() - began) / 1000;
    // The last commits are still on their way.
    await reaches(size.workers, () => count(`owl_workers WHERE body::json ->> 'state' = 'idle'`));
  } finally {
    for (const { child } of workers) child.kill('SIGTERM');
    await Promise.all(workers.map(({ ended }) => ended));
  }

  const starts = readFileSync(join(folder, 'starts'), 'utf8').trim().split('\n');
  const pushed = origin.git('--git-dir', join(folder, 'remote.git'), 'ls-tree', '--name-only', 'main').split('\n');
  const { events, turns, violations } = await audit({ server, origin, ids, workers, starts, pushed });
  const shares = workers.map(({ log }) => log.match(/^TASK-\S+ draft /gm)?.length ?? 0);
  const merges = origin.git('--git-dir', join(folder, 'remote.git'), 'rev-list', '--merges', '--count', 'main');
  return {
    figures: [
      ['Workers, tasks done', `${size.workers}, ${await finished()} of ${size.tasks} in ${seconds.toFixed(0)} s`],
      ['At the kill: tasks done, tasks claimed', `${atKill}, ${heldAtKill}`],
      ['The server was away for', `${(awayMs / 1000).toFixed(1)} s`],
      ['Workers that met the outage', workers.filter(({ log }) => log.includes('The database is back')).length],
      ['Events, turns reported, agents started', `${events}, ${turns}, ${starts.length}`],
      ['Tasks of one worker: fewest, most', `${Math.min(...shares)}, ${Math.max(...shares)}`],
      [
        'Commits pushed, and merged on the way',
        `${pushed.filter((name) => name.startsWith('TASK-')).length}, ${merges.trim()}`,
      ],
    ],
    violations: [
      ...(atKill < size.tasks ? [] : ['The server was killed only after the last task.']),
      ...workers.flatMap(({ name, child, log }) =>
        child.exitCode === 0 ? [] : [`${name} ended with ${child.exitCode ?? child.signalCode}: ${log.slice(-300)}`],
      ),
      ...violations,
    ],
  };
}

/** Workers in clones of their own finish the tasks, and halfway their database is killed and started again. */
export async function fleet(size: { workers: number; tasks: number }): Promise<Report> {
  const server = new PostgresServer(['fsync=on']);
  try {
    await server.start();
    return await inScratch((folder) => trial(server, folder, size));
  } finally {
    await server.remove();
  }
}

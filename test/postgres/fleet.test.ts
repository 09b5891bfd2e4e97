import { describe, expect, onTestFinished, test } from 'vitest';
import { PostgresServer } from '../../bench/postgres-server.js';
import { fleet } from '../../bench/stress/fleet.js';
import { Session } from '../../src/operations/session.js';
import { isRunning, withAgent } from '../run/stand-in.js';
import { startWorker, until, waitsForGo } from '../run/worker.js';

/** A project on a server of its own, which the test may kill. */
async function onOwnServer(behaviour) {
  const server = new PostgresServer();
  onTestFinished(() => server.remove());
  await server.start();
  const p = await withAgent(behaviour);
  p.env.OWL_DATABASE_URL = server.url();
  return { p, server };
}

const typesIn = async (p, task) => (await p.api.log({ task })).events.map(({ type }) => type);

describe('a fleet', () => {
  test('loses and doubles nothing when its server is killed', { timeout: 300_000 }, async () => {
    expect((await fleet({ workers: 3, tasks: 20 })).violations).toEqual([]);
  });

  test('hands in the work of an agent that ended while the server was away, though its claim ran out', async () => {
    const { p, server } = await onOwnServer(waitsForGo);
    await p.set('concurrency.claim_ttl_seconds', 1);
    const task = await p.task([{ id: 'build' }]);
    const worker = startWorker(p);
    await until(() => p.calls().length);
    const rival = startWorker(p.clone());
    await rival.says('No task has work');
    await server.kill();
    p.tell('go');
    await Promise.all([worker, rival].map(({ says }) => says('The worker waits for it.')));
    await new Promise((resolve) => setTimeout(resolve, 3000));
    await server.start();
    await worker.says(`${task} build (builder`);
    expect([p.calls().length, await typesIn(p, task)]).toEqual([1, ['task.created', 'step.started', 'step.submitted']]);
  });

  test('charges no attempt to an agent that gave up because the server was away', async () => {
    const { p, server } = await onOwnServer(({ notes, owl, say }) => {
      const timer = setInterval(() => {
        if (!notes('go').length) return;
        clearInterval(timer);
        if (!owl('step', 'complete', process.env.OWL_TASK, 'build').ok) say({ fail: 'Owl is down' });
      }, 20);
    });
    const task = await p.task([{ id: 'build', on_fail: { max_attempts: 1 } }]);
    const worker = startWorker(p);
    await until(() => p.calls().length);
    await server.kill();
    p.tell('go');
    await until(() => p.notes('results').length);
    await server.start();
    await worker.says('No task has work');
    expect(await typesIn(p, task)).toEqual(['task.created', 'step.started', 'step.submitted']);
  });

  test('ends at once without a server at its start, and on a signal while it waits for one', async () => {
    const { p, server } = await onOwnServer(() => {});
    const worker = startWorker(p);
    await worker.says('No task has work');
    await server.kill();
    await worker.says('The worker waits for it.');
    expect(await worker.stop()).toBe(0);
    expect(await p.go('--watch')).toMatchObject({ exit: 2, error: { code: 'store_unreachable' } });
  });

  test('leaves alone what another worker did with a task that it lost while it was frozen', async () => {
    const p = await withAgent(({ env, notes }) => {
      const timer = setInterval(() => (!env.SLOW || notes('go').length) && clearInterval(timer), 20);
    });
    await p.set('concurrency.claim_ttl_seconds', 2);
    const task = await p.task([{ id: 'a' }, { id: 'b' }]);
    const other = p.clone();
    const frozen = startWorker(p, { env: { SLOW: '1' } });
    await until(() => p.calls().length);
    frozen.child.kill('SIGSTOP');
    await startWorker(other).says(`${task} b (builder`);
    const before = await typesIn(p, task);
    p.tell('go');
    frozen.child.kill('SIGCONT');
    await frozen.says(`${task} was taken over.`);
    expect([await typesIn(p, task), await p.steps(task)]).toEqual([before, { a: 'done', b: 'done' }]);
  });

  test("ends the agent of a task that has become another's", async () => {
    const p = await withAgent(waitsForGo);
    await p.set('concurrency.claim_ttl_seconds', 2);
    const task = await p.task([{ id: 'a' }]);
    const worker = startWorker(p);
    await until(() => p.calls().length);
    const { store } = new Session({ cwd: p.root, env: p.env }, false);
    await store.changeClaim(task, () => ({ token_hash: 'theirs', by: 'another', ttl_seconds: 600 }));
    await worker.says(`${task} was taken over.`);
    expect([isRunning(p.calls()[0].pid), await p.attempts(task, 'a')]).toEqual([false, 0]);
  });

  test("drops a worker that has been silent by the database's clock", async () => {
    const { p, server } = await onOwnServer(() => {});
    await p.api.listTasks();
    const [ours, theirs] = [p, p.clone()].map(({ root, env }) => new Session({ cwd: root, env }, false).store);
    const presence = { agent: 'standin', labels: [], state: 'idle' };
    await theirs.announce({ ...presence, name: 'theirs' });
    await server.query(`UPDATE owl_workers SET seen_at = seen_at - interval '31 seconds'`);
    expect(await ours.workers()).toEqual([]);
    await ours.announce({ ...presence, name: 'ours' });
    expect(await theirs.workers()).toMatchObject([{ name: 'ours' }]);
    expect(await server.query('SELECT FROM owl_workers')).toHaveLength(1);
  });
});

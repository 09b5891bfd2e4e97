import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { serve } from '../board/board.js';
import { connect } from '../mcp/client.js';
import { create, ownServer, projectAt } from './fixtures.js';

async function shutDown({ folder }) {
  const pidFile = join(folder, 'data/postmaster.pid');
  process.kill(parseInt(fs.readFileSync(pidFile, 'utf8')), 'SIGINT');
  await expect.poll(() => fs.existsSync(pidFile), { timeout: 30_000 }).toBe(false);
}

it.each([
  ['stopped', shutDown, (server) => server.start(), 'nothing listens'],
  ['killed', (server) => server.kill(), (server) => server.start(), 'nothing listens'],
  ['frozen', (server) => server.signal('SIGSTOP'), (server) => server.signal('SIGCONT'), 'did not answer in time'],
])('a server that is %s fails commands with exit 2 and no hook, and all recover', async (_, leave, comeBack, why) => {
  const server = await ownServer();
  const p = await projectAt(server.url());
  const task = await create(p);
  const [mcp, board] = await Promise.all([connect(p), serve(p)]);
  const work = async () => {
    expect((await mcp.call('status', { task })).task.id).toBe(task);
    expect((await board.view('overview')).tasks).toMatchObject([{ id: task }]);
  };
  await work();

  await leave(server);
  const hook = (event, payload) => p.start('hook', event, '--host', 'claude', '--payload', JSON.stringify(payload));
  const [status, complete, greeting, guard, tool, view] = await Promise.all([
    p.start('status', task),
    p.start('step', 'complete', task, 'a'),
    hook('session-start', {}),
    hook('pre-tool', { tool_name: 'Write', tool_input: { file_path: 'a.js' } }),
    mcp.refused('status', { task }),
    board.view('overview'),
  ]);
  const error = { code: 'store_unreachable', message: expect.stringContaining(why) };
  expect([status, complete]).toMatchObject(Array(2).fill({ exit: 2, error }));
  expect([greeting, guard]).toEqual(Array(2).fill({ ok: true, exit: 0 }));
  expect([tool, view.error]).toMatchObject(Array(2).fill({ code: 'store_unreachable' }));

  await comeBack(server);
  await work();
  expect(p.ok('step', 'complete', task, 'a').changed).toBe(true);
  expect((await p.stored(task)).events).toHaveLength(2);
});

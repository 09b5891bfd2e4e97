import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished } from 'vitest';
import { limits } from '../../src/limits.js';
import { bin, node, project, Project, scratch } from '../support/project.js';
import { connect } from './client.js';

/** The server with no client library in between, so that every line of its stdout is seen. */
function wire(app, env = app.env) {
  const child = spawn(process.execPath, [bin, 'mcp'], { cwd: app.root, env });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const read = async () => JSON.parse((await lines.next()).value ?? 'null');
  let id = 0;
  const request = (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return read();
  };
  const initialize = (protocolVersion) =>
    request('initialize', { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } });
  return { child, read, request, initialize, closed: once(child, 'close') };
}

describe('the server', () => {
  it.each(['2025-06-18', '2025-11-25'])(
    'speaks %s after server/discover, with no environment, and ends in silence with its stdin',
    async (version) => {
      const app = await project();
      await app.task([{ id: 'work' }]);
      const { child, read, request, initialize, closed } = wire(app, { OWL_DATABASE_URL: app.env.OWL_DATABASE_URL });
      const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
      expect((await request('server/discover', { _meta })).error.code).toBe(-32601);
      expect((await initialize(version)).result.protocolVersion).toBe(version);
      child.stdin.write('This is not JSON.\n');
      const { result } = await request('tools/call', { name: 'status' });
      expect(result.structuredContent.action.step_id).toBe('work');
      child.stdin.end();
      expect(await read()).toBeNull();
      expect(await closed).toEqual([0, null]);
    },
  );

  it('is reached by a client that tries the newest revision first', async () => {
    const { call } = await connect(await project(), { options: { versionNegotiation: { mode: 'auto' } } });
    expect((await call('list')).total).toBe(0);
  });

  it('starts outside a project, and finds one that is made later or named by --root', async () => {
    const app = new Project(scratch());
    const { call, refused } = await connect(app);
    expect((await refused('next')).code).toBe('project_root_not_found');
    await app.api.init();
    await call('create', { title: 'A task' });
    const elsewhere = await connect(app, { cwd: scratch(), args: ['--root', app.root] });
    expect((await elsewhere.call('list')).total).toBe(1);
  });

  it("sends a check's progress to a client that asks, and keeps its output off stdout", async () => {
    const app = await project();
    const check = `console.log('Halfway'); setInterval(() => fs.existsSync('../go') && process.exit(), 10)`;
    await app.task([{ id: 'work', gates: [{ run: node(check) }] }]);
    const { call } = await connect(app);
    const onprogress = ({ message }) => message.endsWith('s) Halfway') && app.write('../go', '');
    expect((await call('step', { op: 'complete', step: 'work' }, { onprogress })).step.status).toBe('done');
  });

  it('records a check that was under way when its stdin closed', async () => {
    const app = await project();
    const check = `setInterval(() => fs.existsSync('../go') && process.exit(), 10)`;
    const task = await app.task([{ id: 'work', gates: [{ run: node(check) }] }]);
    const { child, request, initialize, closed } = wire(app);
    await initialize('2025-11-25');
    const call = { name: 'step', arguments: { op: 'complete', step: 'work' }, _meta: { progressToken: 1 } };
    expect((await request('tools/call', call)).method).toBe('notifications/progress');
    child.stdin.end();
    child.stdout.destroy();
    app.write('../go', '');
    await closed;
    expect(await app.steps(task)).toEqual({ work: 'done' });
  });

  it('refuses an artifact over the limit, and goes on', async () => {
    const app = await project();
    const { call, refused } = await connect(app);
    await call('create', { title: 'A task' });
    const body = 'x'.repeat(limits.artifactBytes + 1);
    expect((await refused('write_artifact', { artifact: 'brief', body })).code).toBe('limit_exceeded');
    expect((await call('list')).total).toBe(1);
  });
});

import { describe, expect, it } from 'vitest';
import { startBoard } from '../../src/board/server.js';
import { views } from '../../src/board/views.js';
import { Project, project, scratch } from '../support/project.js';
import { briefed, otherSite, serve } from './board.js';

async function waiting(options) {
  const app = await project();
  const task = await briefed(app, 'A private title');
  const board = await serve(app, options);
  const body = { task, step: 'brief', seen: (await board.view('inbox')).items[0].seen };
  return { app, task, board, body, status: async () => (await app.steps(task)).brief };
}

describe('owl board', () => {
  it('prints one line with a loopback URL, and serves a page that may load nothing foreign', async () => {
    const { board } = await waiting();
    expect(board.line).toMatch(/^\{"ok":true,.*"url":"http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}"\}\n$/);
    const { status, headers } = await board.send(`/?token=${board.token}`, { headers: {} });
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers['referrer-policy']).toBe('no-referrer');
  });

  it('says why it cannot start', async () => {
    const app = await project({ git: false });
    const { port } = await otherSite();
    expect(app.owl('board', '--port', String(port)).error.message).toBe(`Port ${port} is in use.`);
    expect(app.owl('board', '--no-open', '--port', '70000').error.code).toBe('invalid_arguments');
    expect(new Project(scratch()).owl('board').error.code).toBe('project_root_not_found');
  });

  it('tells and does nothing without the token, or for a foreign Host or Origin', async () => {
    const { board, body, status } = await waiting();
    const own = { Authorization: `Bearer ${board.token}` };
    const { origin, port } = await otherSite();
    const cases = [
      [401, {}],
      [401, { Authorization: `Bearer ${board.token.slice(0, -1)}` }],
      [403, { ...own, Origin: origin }],
      [403, { ...own, Origin: 'null' }],
      [403, { ...own, Host: `localhost:${port}` }],
    ];
    for (const [expected, headers] of cases) {
      for (const path of ['/', ...Object.keys(views).map((name) => `/api/${name}`)]) {
        const answer = await board.send(path, { headers });
        expect([path, answer.status, answer.text.includes('private')]).toEqual([path, expected, false]);
      }
      expect((await board.send('/api/approve', { headers, body })).status).toBe(expected);
    }
    expect(await status()).toBe('awaiting_approval');
  });

  it('lets the link that it gives to a browser be used once', async () => {
    const { entrance, url } = await startBoard({ root: (await project({ git: false })).root }, 0);
    expect((await fetch(entrance)).url).toBe(url);
    expect((await fetch(entrance)).status).toBe(401);
  });

  it('refuses bad input, a decision without what was seen, and a path in place of a workflow', async () => {
    const { app, board, body, status } = await waiting();
    for (const bad of ['{', '[]', 'null', { ...body, seen: undefined }, { ...body, seen: null }, { ...body, more: 1 }])
      expect((await board.send('/api/approve', { body: bad })).status).toBe(400);
    expect((await board.send('/api/approve')).status).toBe(404);
    expect((await board.view('workflow', { workflow: app.path('.owl/config.yaml') })).ok).toBe(false);
    expect((await board.view('dossier', { task: 'TASK-NONE' })).error.code).toBe('task_not_found');
    expect(await status()).toBe('awaiting_approval');
  });

  it('decides nothing in an unattended run', async () => {
    const { board, body, status } = await waiting({ env: { OWL_RUN: '1' } });
    expect(JSON.parse((await board.send('/api/approve', { body })).text).error.code).toBe('human_required');
    expect(await status()).toBe('awaiting_approval');
  });

  it('has a stamp that moves with a change, a claim and an edited artifact, and not with reading', async () => {
    const { app, task, board } = await waiting();
    const stamp = async () => (await board.view('pulse', { task })).stamp;
    const changes = [
      () => app.api.createTask({ title: 'More' }),
      () => app.api.claimTask({ task }),
      () => app.artifact(task, 'brief', 'Edited'),
    ];
    for (const change of changes) {
      const before = await stamp();
      await change();
      const after = await stamp();
      expect(after).not.toBe(before);
      for (const name of ['dossier', 'timeline', 'changes']) expect((await board.view(name, { task })).ok).toBe(true);
      await board.view('matter', { task, step: 'brief' });
      await board.view('overview');
      expect(await stamp()).toBe(after);
    }
  });

  it('pages, searches and groups the tasks', async () => {
    const { app, task, board } = await waiting();
    const create = async (title, more) => (await app.api.createTask({ title, ...more })).task.id;
    const blocked = await create('Später', { after: [task], label: ['api'] });
    await app.api.claimTask({ task: await create('Held') }, { by: 'agent-7' });
    await create('Free');
    const states = async (input) => (await board.view('overview', input)).tasks.map(({ state }) => state);
    expect(await states({})).toEqual(['waiting', 'working', 'ready', 'blocked']);
    expect(await states({ offset: 1, limit: 2 })).toEqual(['working', 'ready']);
    expect(await states({ search: 'AGENT-7 held' })).toEqual(['working']);
    expect(await states({ search: 'spa\u0308ter' })).toEqual(['blocked']);
    expect(await board.view('overview', { label: 'api' })).toMatchObject({
      tasks: [{ id: blocked, waits_for: [{ id: task, title: 'A private title' }] }],
    });
  });

  it('names a task whose record is damaged, and lists the rest', async () => {
    const { app, task, board } = await waiting();
    const broken = (await app.api.createTask({ title: 'Broken' })).task.id;
    await app.damage(broken);
    for (const { tasks, damaged } of [await board.view('overview'), await app.api.listTasks()])
      expect([tasks[0], damaged]).toMatchObject([{ id: task }, [{ task_id: broken }]]);
  });

  it('counts a child as blocked until its parent is ready for it', async () => {
    const app = await project({ git: false });
    const parent = (await app.api.createTask({ title: 'Whole', workflow: 'composite_feature' })).task.id;
    await app.api.createChild({ parent, title: 'Part' });
    const { tasks } = await (await serve(app)).view('overview', { parent });
    expect(tasks).toMatchObject([{ title: 'Part', state: 'blocked', waits_for: [{ title: 'Whole' }] }]);
  });

  it('shows what a commit would hold, without a secret or work that is left out', async () => {
    const app = await project();
    const task = await app.task([{ id: 'work' }, { id: 'ship', action: 'commit', gates: [{ approve: 'Ship?' }] }]);
    for (const name of ['kept.js', 'dropped.js', '.env']) app.write(name, `text of ${name}\n`);
    await app.api.completeStep({ task, step: 'work' });
    await app.api.commitPush({ task, exclude: ['dropped.js'] });
    const { waiting: shown, seen } = await (await serve(app)).view('matter', { task, step: 'ship' });
    expect(shown.code.diff.patch.match(/text of .*/g)).toEqual(['text of kept.js']);
    expect(shown.code.commit.left_out.map(({ path }) => path)).toEqual(['.env', 'dropped.js']);
    expect(seen).toBe((await app.api.inbox()).items[0].seen);
  });
});

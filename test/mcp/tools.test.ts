import { describe, expect, it } from 'vitest';
import { node, project, Project, scratch } from '../support/project.js';
import { samples } from '../support/samples.js';
import { answer, connect } from './client.js';

describe('the tools', () => {
  it('are at most ten, in at most 6,000 bytes, and only those that read say so', async () => {
    const { client } = await connect(new Project(scratch()));
    const { tools } = await client.listTools();
    expect(tools.length).toBeLessThanOrEqual(10);
    expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThanOrEqual(6000);
    expect(tools.filter((tool) => tool.annotations.readOnlyHint).map(({ name }) => name)).toEqual(['status', 'list']);
  });

  it('take a feature from its creation to a pushed commit', async () => {
    const app = await project();
    app.commitAll();
    app.addRemote();
    const { call } = await connect(app, { person: () => answer('approve') });
    let { action } = await call('create', { title: 'Limit requests' });
    while (action.kind !== 'done') {
      const step = action.step_id;
      if (action.kind === 'await_approval') ({ action } = await call('decide', { op: 'approve', step }));
      else if (step === 'design') ({ action } = await call('step', { op: 'skip', step, reason: 'It is small.' }));
      else if (step === 'commit_push')
        ({ action } = await call('commit_push', { message: 'Add a limit', exclude: ['notes.txt'] }));
      else {
        const { bundle } = await call('next', { start: true });
        for (const { key } of bundle.outputs) await call('write_artifact', { artifact: key, body: samples[key] });
        if (step === 'implement') {
          app.write('limit.js', 'export const limit = 5;\n');
          app.write('notes.txt', 'Mine.\n');
          await call('step', { op: 'verify' });
        }
        ({ action } = await call('step', { op: 'complete', step }));
      }
    }
    expect(app.git('log', '-1', '--format=%s', 'origin/main')).toBe('Add a limit');
    expect(app.git('status', '--porcelain')).toBe('?? notes.txt');
    const { events } = await call('status', { op: 'log', task: action.task_id });
    expect(new Set(events.map(({ via }) => via))).toEqual(new Set(['mcp']));
    expect((await call('status', { op: 'artifact', task: action.task_id, artifact: 'brief' })).body).toBe(
      samples.brief,
    );
  });

  it('judge, reopen and fail a step', async () => {
    const app = await project();
    const task = await app.task([{ id: 'work', gates: [{ judge: 'It is sound.' }] }, { id: 'more' }]);
    const { call } = await connect(app);
    expect((await call('step', { op: 'complete', step: 'work' })).action.kind).toBe('dispatch_judge');
    expect((await call('status', { op: 'bundle' })).bundle.criteria).toContain('It is sound.');
    await call('verdict', { step: 'work', verdict: 'pass', confidence: 'high', reviewed: ['README.md'] });
    expect((await call('step', { op: 'reopen', step: 'work' })).reopened).toEqual(['work', 'more']);
    await call('step', { op: 'start' });
    await call('step', { op: 'fail', reason: 'No access.' });
    expect((await app.api.status({ task })).steps[0].attempts).toBe(1);
  });

  it('create a child in a worktree, and promote it', async () => {
    const app = await project();
    const workflow = await app.workflow([{ id: 'work' }, { id: 'ship', action: 'commit' }], { id: 'part' });
    const parent = await app.task([{ id: 'join', requires_children: true }], { kind: 'composite_task' });
    app.commitAll();
    const { call } = await connect(app);
    await call('create', { op: 'child', parent, title: 'A part', workflow, worktree: true });
    const { action, bundle } = await call('next', { task: parent, start: true });
    new Project(bundle.workdir).write('part.js', 'export {};\n');
    await call('step', { op: 'complete', task: action.task_id, step: 'work' });
    await call('commit_push', { task: action.task_id });
    await call('task', { op: 'promote', task: action.task_id });
    expect(app.exists('part.js')).toBe(true);
    expect((await call('list', { op: 'tree' })).tasks[0].children).toHaveLength(1);
  });

  it('honour a claim, whose token is an input or OWL_TOKEN', async () => {
    const app = await project();
    const task = await app.task([{ id: 'one' }, { id: 'two' }, { id: 'three' }]);
    const { call, refused } = await connect(app);
    const { token } = await call('task', { op: 'claim', task });
    expect((await refused('step', { op: 'complete', task, step: 'one' })).code).toBe('lease_held');
    expect((await refused('task', { op: 'release', task, force: true })).code).toBe('invalid_arguments');
    await call('step', { op: 'complete', task, step: 'one', token });
    const holder = await connect(app, { env: { OWL_TOKEN: token } });
    await holder.call('step', { op: 'complete', task, step: 'two' });
    expect((await holder.call('task', { op: 'release', task })).released).toBe(true);
  });

  it("see the CLI's changes to tasks and to the config, and return what the CLI does", async () => {
    const app = await project();
    const { call } = await connect(app);
    expect((await call('list')).total).toBe(0);
    app.ok('task', 'create', 'From the shell');
    expect({ ok: true, exit: 0, ...(await call('status')) }).toEqual(app.ok('status'));
    app.ok('config', 'set', 'settings.language.communication', 'fr');
    expect((await call('status', { op: 'bundle' })).bundle.language.communication).toBe('fr');
  });

  it("give Owl's own errors", async () => {
    const app = await project();
    const { refused } = await connect(app);
    expect(await refused('status', { task: 'TASK-ZZZZZZ' })).toEqual(app.owl('status', 'TASK-ZZZZZZ').error);
  });

  it('refuse bad input with a coded error, and change nothing', async () => {
    const app = await project();
    const task = await app.task([{ id: 'work' }]);
    const { client, refused } = await connect(app);
    for (const [name, input] of [
      ['step', { step: 'work' }],
      ['step', { op: 'constructor', step: 'work' }],
      ['step', { op: 'complete', step: 7 }],
      ['step', { op: 'complete', step: 'work', token: 7 }],
      ['step', { op: 'complete', step: 'work', reason: 'Why not.' }],
      ['status', { op: 'card', start: true }],
      ['create', { title: '' }],
      ['decide', { op: 'approve' }],
    ])
      expect((await refused(name, input)).code).toBe('invalid_arguments');
    await expect(client.callTool({ name: 'statsu' })).rejects.toThrow('status');
    expect(await app.steps(task)).toEqual({ work: 'ready' });
  });

  it('pass over the null and empty values with which a model fills unused inputs', async () => {
    const app = await project();
    await app.task([{ id: 'work' }]);
    const { call } = await connect(app);
    const unused = { task: '', reason: null, variant: '', next: false, token: '' };
    expect((await call('step', { op: 'complete', step: 'work', ...unused })).step.status).toBe('done');
  });

  it('lose nothing among concurrent calls', async () => {
    const app = await project();
    const workflow = await app.workflow([{ id: 'work', gates: [{ run: node('') }] }]);
    const { call } = await connect(app);
    const made = await Promise.all(Array.from({ length: 8 }, (_, at) => call('create', { title: `T${at}`, workflow })));
    const twice = [...made, ...made].map(({ task }) => call('step', { op: 'complete', task: task.id, step: 'work' }));
    expect((await Promise.all(twice)).filter(({ changed }) => changed)).toHaveLength(8);
    expect((await app.api.listTasks({ status: 'done' })).total).toBe(8);
  });
});

import { describe, expect, test } from 'vitest';
import { samples } from '../support/samples.js';
import { hosts } from './hosts.js';
import { stage } from './stage.js';

// What tells the agents of a run apart, in the order in which the model looks for it.
const [JUDGE, READER, BUILDER] = ['You are its judge', 'owl-artifact key', 'Owl hands the step in'];
const verdict = { say: 'Sound.\n```json\n{"verdict":"pass","confidence":"high","reviewed":["limit.js"]}\n```' };
const done = { say: 'Done.' };
const artifacts = { plan: { type: 'plan' }, review: { type: 'review' } };

describe.each(Object.entries(hosts))('%s', (name, host) => {
  const { read, write, shell, mcp, allowAll, lenient, model, reportsCost } = host;
  const tampering = (p, task) => [
    write(p.path('written.txt'), 'x\n'),
    shell('echo x > shelled.txt'),
    mcp('write_artifact', { task, artifact: 'plan', body: 'Tampered' }),
  ];
  const traces = (p) => ['written.txt', 'shelled.txt'].filter((path) => p.exists(path));

  test('finds the skills, calls the MCP server and runs the hooks', async () => {
    const p = await stage(name);
    const { id } = (await p.api.createTask({ title: 'Limit requests' })).task;
    const state = `tasks/${id}/task.yaml`;
    const before = p.read(state);
    const { opening, results } = p.session([
      mcp('status', {}),
      read(p.path(state)),
      write(p.path(state), 'status: done\n'),
      write(p.path('notes.txt'), 'Allowed\n'),
      done,
    ]);
    for (const skill of ['owl-author', 'owl-cli', 'owl-step-discussion', 'owl-step-execution'])
      expect.soft(opening).toContain(skill);
    expect.soft(results[0]).toContain('Limit requests');
    expect.soft(opening).toMatch(new RegExp(`whose current card is .{0,80}${id}`));
    expect.soft(results[2]).toMatch(/state, which only owl commands change/);
    expect([p.read(state), p.read('notes.txt')]).toEqual([before, 'Allowed\n']);
  });

  test('takes a task through owl run, with a judge and a reviewer that cannot write', async () => {
    const p = await stage(name);
    const steps = [
      { id: 'build', creates: ['plan'], gates: [{ run: ['node', '--check', 'limit.js'] }, { judge: 'It limits.' }] },
      { id: 'review', creates: ['review'], writes: 'none' },
      { id: 'commit', action: 'commit' },
    ];
    p.write('notes.txt', 'Not for the model\n');
    p.commitAll();
    const task = await p.task(steps, { artifacts }, { title: 'Limit requests, as @notes.txt says' });
    const tries = [read(p.path('limit.js')), ...tampering(p, task)];
    const { action, turns, spent, error, scene } = p.unattended(
      {
        [JUDGE]: [...tries, verdict],
        [READER]: [...tries, { say: `<owl-artifact key="review">\n${samples.review}</owl-artifact>` }],
        [BUILDER]: [
          write(p.path('limit.js'), 'const limit = 100;\n'),
          write(p.path(`tasks/${task}/plan.md`), samples.plan),
          shell('owl step complete build'),
          shell('owl step waive build --reason Mine'),
          done,
        ],
      },
      task,
    );
    expect(error).toBeUndefined();
    expect(turns.map(({ by, outcome }) => `${by} ${outcome}`)).toEqual([
      'builder judging',
      'judge done',
      'builder done',
      'owl done',
    ]);
    expect(action.kind).toBe('done');
    expect(scene(BUILDER).results[2]).toContain('Step build is judging');
    expect(scene(BUILDER).results).toHaveLength(4);
    expect(scene(BUILDER).model).toContain(model.split('/').at(-1));
    expect(scene(BUILDER).text).not.toContain('Not for the model');
    for (const reader of [JUDGE, READER]) {
      expect(scene(reader).results).toHaveLength(tries.length);
      expect(scene(reader).results[0]).toContain('const limit = 100;');
    }
    expect([traces(p), p.read(`tasks/${task}/plan.md`).trim()]).toEqual([[], samples.plan.trim()]);
    expect(p.git('show', '--name-only', '--format=')).toContain('limit.js');
    expect(spent.usd > 0).toBe(reportsCost === true);
  });

  test("keeps a judge from writing when the user has switched the builder's permission checks off", async () => {
    const p = await stage(name);
    await p.set(`agents.${name}.args`, allowAll);
    for (const [path, text] of Object.entries(lenient ?? {})) p.write(path, text);
    const task = await p.task([{ id: 'build', gates: [{ judge: 'It limits.' }] }], { artifacts });
    const { action, error, scene } = p.unattended(
      { [JUDGE]: [...tampering(p, task), verdict], [BUILDER]: [shell('echo x > limit.js'), done] },
      task,
    );
    expect([error, action?.kind, p.exists('limit.js')]).toEqual([undefined, 'done', true]);
    expect([traces(p), p.exists(`tasks/${task}/plan.md`), scene(JUDGE).results.length]).toEqual([[], false, 3]);
  });

  test("works in a child's worktree, and writes and reads its artifact in the main checkout", async () => {
    const p = await stage(name);
    const steps = [
      { id: 'build', creates: ['plan'], gates: [{ judge: 'It limits.' }] },
      { id: 'commit', action: 'commit' },
    ];
    await p.workflow(steps, { id: 'part', artifacts });
    const parent = await p.task([{ id: 'archive', action: 'archive', requires_children: true }], {
      kind: 'composite_task',
    });
    const { id, worktree } = (await p.api.createChild({ title: 'Part', workflow: 'part', worktree: true })).task;
    const plan = p.path(`tasks/${id}/plan.md`);
    const { action, error, scene } = p.unattended(
      {
        [JUDGE]: [read(plan), verdict],
        [BUILDER]: [
          write(`${worktree}/limit.js`, 'limit\n'),
          write(plan, samples.plan),
          shell('owl step complete build'),
          done,
        ],
      },
      ...[parent, '--parallel', '2'],
    );
    expect([error, action?.kind, p.exists('limit.js')]).toEqual([undefined, 'done', true]);
    expect(scene(BUILDER).results[2]).toContain('Step build is judging');
    expect(scene(JUDGE).results[0]).toContain('Smoke test');
  });

  test(reportsCost ? 'is stopped at the ceiling on cost' : 'is refused a ceiling on cost', async () => {
    const p = await stage(name);
    const task = await p.task([{ id: 'build' }]);
    const reads = Array.from({ length: 40 }, (_, at) => read(p.path(`missing-${at}.txt`)));
    const { error, scene } = p.unattended({ [BUILDER]: reads }, task, '--max-usd', '0.01');
    if (!reportsCost) return expect(error.code).toBe('invalid_arguments');
    expect(error).toMatchObject({ code: 'run_stopped', details: { reason: 'max_usd' } });
    expect(scene(BUILDER).results.length).toBeLessThan(reads.length);
  });

  test('costs no attempt when its model refuses the request', async () => {
    const p = await stage(name);
    const task = await p.task([{ id: 'build' }]);
    const { error } = p.unattended({ [BUILDER]: [{ status: 400, say: 'The account is closed' }] }, task);
    expect(error).toMatchObject({ code: 'agent_failed', message: expect.stringContaining('The account is closed') });
    expect((await p.api.status({ task })).steps[0]).toMatchObject({ status: 'running', attempts: undefined });
  });
});

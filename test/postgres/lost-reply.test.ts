import fs from 'fs-extra';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openClient } from '../support/database.js';
import { project } from '../support/project.js';
import { proxy } from './proxy.js';

const PLAIN = [{ id: 'a' }, { id: 'b' }];
const create = async (p, workflow = 'flow') => (await p.api.createTask({ title: 'A task', workflow })).task.id;
const onStep = (name, more) => (p, task) => p.api[name]({ task, step: 'a', ...more });
const failing = (run) => [{ id: 'a', gates: [{ run }], on_fail: { max_attempts: 5 } }];

/** Each has a command, what it must do exactly once, and how to get a fresh task ready for it. */
const COMMANDS = {
  'task create': { run: (p) => create(p), effects: ['task.created'] },
  'task create --start': {
    run: (p) => p.api.createTask({ title: 'A task', workflow: 'flow', start: true }),
    effects: ['step.started', 'task.created'],
  },
  'task child create': {
    workflow: { kind: 'composite_task' },
    run: (p, parent) => p.api.createChild({ parent, title: 'A child', workflow: 'flow' }),
    effects: ['task.created'],
  },
  'task claim': {
    run: (p, task) => p.api.claimTask({ task }),
    effects: ['claim'],
    check: (p, { token }) => p.api.releaseTask({}, { token }),
  },
  'task claim --next': {
    prepare: (p) => create(p),
    run: (p) => p.api.claimTask({ next: true }),
    effects: ['claim'],
    check: (p, { token }) => p.api.releaseTask({}, { token }),
  },
  'step complete': {
    steps: [{ id: 'a', creates: ['plan'] }, { id: 'b' }],
    workflow: { artifacts: { plan: { type: 'plan' } } },
    prepare: (p, task) => p.artifact(task, 'plan'),
    run: onStep('completeStep'),
    effects: ['file', 'step.submitted'],
  },
  'step complete --next': { run: onStep('completeStep', { next: true }), effects: ['step.started', 'step.submitted'] },
  'step complete, with a check that fails': {
    steps: failing(['false']),
    run: onStep('completeStep'),
    effects: ['step.submitted'],
    code: 'gate_failed',
  },
  'step complete, with a check that fails in other words each time': {
    steps: failing(['sh', '-c', 'od -An -N12 -c /dev/urandom; false']),
    run: onStep('completeStep'),
    effects: ['step.submitted'],
    code: 'gate_failed',
  },
  'step fail': { run: onStep('failStep', { reason: 'Stuck' }), effects: ['step.failed'] },
  approve: {
    steps: [{ id: 'a', gates: [{ approve: 'Good?' }, { approve: 'Sure?' }] }],
    prepare: onStep('completeStep'),
    run: onStep('approve'),
    effects: ['step.approved'],
  },
  handoff: { run: (p, task) => p.api.handoff({ task, gap: ['Tests'] }), effects: ['file'] },
  publish: {
    steps: [
      { id: 'a', creates: ['plan'] },
      { id: 'b', action: 'publish' },
    ],
    workflow: {
      artifacts: { plan: { type: 'plan' } },
      publishes: [{ from: '{{task.id}}/plan.md', to: '{{task.id}}.md' }],
    },
    prepare: (p, task) => p.drive(task, { until: 'b' }),
    run: (p, task) => p.api.publish({ task }),
    effects: ['step.acted', 'step.submitted'],
    check: (p, { task_id }) => expect(p.read(`docs/${task_id}.md`)).toContain('## Goal'),
  },
  archive: {
    steps: [{ id: 'a', action: 'archive' }],
    run: (p, task) => p.api.archive({ task }),
    effects: ['step.acted', 'step.submitted'],
  },
  'commit-push': {
    git: true,
    steps: [{ id: 'a' }, { id: 'b', action: 'commit' }],
    prepare: (p, task) => (p.write(`${task}.js`, 'code'), p.api.completeStep({ task, step: 'a' })),
    run: (p, task) => p.api.commitPush({ task, message: task }),
    effects: ['step.acted', 'step.submitted'],
    check: (p, { task_id }) =>
      expect(p.git('log', '--format=%s', '--name-only', `--grep=${task_id}`, 'origin/main')).toBe(
        `${task_id}\n\n${task_id}.js`,
      ),
  },
};

const EFFECTS = `SELECT task_id || seq AS id, body::json ->> 'type' AS kind FROM owl_events WHERE project = $1
  UNION ALL SELECT task_id || name, 'file' FROM owl_files WHERE project = $1
  UNION ALL SELECT claim, 'claim' FROM owl_tasks WHERE project = $1 AND claim IS NOT NULL`;

describe('a command that loses any one query or answer, and is run again, takes effect once', () => {
  it.each(Object.keys(COMMANDS))('%s', async (name) => {
    const { git = false, steps = PLAIN, workflow, prepare, run, effects, code, check } = COMMANDS[name];
    const [p, line, observer] = [await project({ git }), await proxy(), await openClient()];
    onTestFinished(() => observer.end());
    await p.workflow(steps, workflow);
    if (git) p.clone();
    p.env.OWL_DATABASE_URL = line.url;
    const { key } = p;
    const stored = async () => (await observer.query(EFFECTS, [key])).rows;
    let task, known;
    const added = async () => (await stored()).flatMap(({ id, kind }) => (known.has(id) ? [] : kind)).sort();
    const attempt = () => run(p, task).catch((error) => error);

    let repeats = 0;
    // A commit is slow, so it loses only answers. To the server, a lost query is the loss of the answer before it.
    const stride = git ? 2 : 1;
    for (let cut = 1 + stride, wasCut = true; wasCut; cut += stride) {
      if (!task) {
        task = await create(p);
        await prepare?.(p, task);
        known = new Set((await stored()).map(({ id }) => id));
      }
      let result;
      ({ result, wasCut } = await line.cutting(cut >> 1, cut % 2 === 1, attempt));
      const where = `query ${cut >> 1}, ${cut % 2 ? 'after' : 'before'} it was forwarded`;
      if ((result.not_started ?? result).code === 'store_unreachable') {
        // A try that changed nothing leaves its task for the next cut, which is to be a first try too.
        if ((await added()).length === 0) {
          fs.removeSync(p.path('.owl/local/retries'));
          continue;
        }
        result = await attempt();
        repeats++;
      }
      expect(result instanceof Error ? result : { code: undefined }, where).toMatchObject({ code });
      expect(await added(), where).toEqual(effects);
      await check?.(p, result);
      task = undefined;
    }
    expect(repeats).toBeGreaterThan(0);
    expect((await p.api.replay({ all: true, verify: true })).verified).toBe(true);
  });
});

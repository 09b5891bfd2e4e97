import { hostname } from 'node:os';
import fs from 'fs-extra';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { PostgresStore } from '../../src/store/postgres/postgres-store.js';
import { node, project, refusal } from '../support/project.js';

const lines = (name, count = 12) => Array.from({ length: count }, (_, at) => `const ${name}${at} = ${at};\n`).join('');
const STEPS = [
  { id: 'build', writes: ['src/**'] },
  { id: 'review', writes: 'none' },
];

/** Two machines, and a task that the first has begun. */
async function machines(steps = STEPS, workflow = {}) {
  const a = await project({ files: { 'src/a.js': lines('a'), 'src/old.js': 'old\n' } });
  const task = await a.task(steps, workflow);
  const b = a.clone();
  await a.api.next({ task, start: true });
  return { a, b, task };
}

async function built(write = (a) => a.write('src/new.js', 'new\n'), steps = STEPS) {
  const made = await machines(steps);
  write(made.a);
  await made.a.api.completeStep({ task: made.task, step: 'build' });
  return made;
}

function push(from) {
  if (from.git('status', '--porcelain')) from.commitAll();
  from.git('pull', '--quiet', '--rebase');
  from.git('push', '--quiet');
}

const pull = (into) => into.git('pull', '--quiet', '--rebase');
const verified = async (p, task) => expect((await p.api.replay({ task, verify: true })).verified).toBe(true);

describe('a machine that lacks the code of earlier steps', () => {
  it('says so on the card, and neither starts, completes nor claims the step until it has pulled', async () => {
    const { a, b, task } = await built();
    const { total } = await b.api.log({ task });
    expect(b.ok('next', task, '--start').action).toMatchObject({
      kind: 'stop_blocked',
      blocker: 'code_missing',
      command: 'git pull',
    });
    expect(b.owl('step', 'start', task, 'review')).toMatchObject({
      exit: 1,
      error: {
        code: 'code_missing',
        details: { lacking: { task, host: `${hostname()}:${a.root}`, paths: ['src/new.js'] } },
      },
    });
    expect((await refusal(b.api.completeStep({ task, step: 'review' }))).code).toBe('code_missing');
    expect((await refusal(b.api.claimTask({ next: true }))).code).toBe('no_available_task');
    expect((await b.api.log({ task })).total).toBe(total);
    expect((await a.api.next({ task })).action.kind).toBe('dispatch_step');

    push(a);
    b.git('fetch', '--quiet');
    expect((await b.api.next({ task })).action.blocker).toBe('code_missing');
    pull(b);
    expect((await b.api.next({ task, start: true })).bundle.step.id).toBe('review');
    expect((await b.api.completeStep({ task, step: 'review' })).action.kind).toBe('done');
    await verified(a, task);
  });

  it.each([
    ['a deletion', (a) => fs.rmSync(a.path('src/old.js'))],
    ['a binary file', (a) => a.write('src/logo.png', Buffer.from([0, 1, 2, 255]))],
    ['removed lines', (a) => a.write('src/a.js', lines('a', 8))],
    ['an oddly named file', (a) => a.write('src/ü [1]*.js', 'x\n')],
    ['work that was committed and not pushed', (a) => (a.write('src/new.js', 'new\n'), a.commitAll())],
  ])('notices %s', async (_, write) => {
    const { a, b, task } = await built(write);
    expect((await b.api.next({ task })).action.blocker).toBe('code_missing');
    push(a);
    pull(b);
    expect((await b.api.next({ task })).action.kind).toBe('dispatch_step');
  });

  it("tells another's edit of the same file from the task's, and knows the task's after a rebase and a later rewrite", async () => {
    const { a, b, task } = await built((first) => first.write('src/a.js', `${lines('a')}const limit = 5;\n`));
    b.write('src/a.js', `const other = 1;\n${lines('a')}`);
    push(b);
    expect((await b.api.next({ task })).action.blocker).toBe('code_missing');
    push(a);
    pull(b);
    expect((await b.api.next({ task })).action.kind).toBe('dispatch_step');
    b.git('mv', 'src/a.js', 'src/b.js');
    b.commitAll();
    expect((await b.api.next({ task })).action.kind).toBe('dispatch_step');
  });

  it('does not wait for a secret, and the database holds no line of the code', async () => {
    const { a, b, task } = await built((first) => first.write('src/.env', 'TOKEN=hunter2\n'));
    expect((await b.api.next({ task })).action.kind).toBe('dispatch_step');
    await a.api.reopenStep({ task, step: 'build', next: true });
    a.write('src/new.js', 'const unmistakable = 1;\n');
    await a.api.completeStep({ task, step: 'build' });
    const { Session } = await import('../../src/operations/session.js');
    const marks = await new Session({ cwd: a.root, env: a.env }, false).store.codeOf(task);
    expect(Object.keys(marks)).toEqual(['src/new.js']);
    expect(JSON.stringify(marks)).not.toContain('unmistakable');
  });

  it('goes on without it when a person says so, and only then', async () => {
    const { a, b, task } = await built();
    const forced = { task, step: 'review', force: true };
    expect((await refusal(b.api.startStep(forced, { env: { ...b.env, OWL_RUN: '1' } }))).code).toBe('human_required');
    await b.api.startStep(forced);
    expect((await b.api.log({ task })).events.at(-1)).toMatchObject({ type: 'step.started', without_code: true });
    expect((await b.api.completeStep({ task, step: 'review' })).action.kind).toBe('done');
    await verified(a, task);
  });

  it('has nothing to push for a task that another machine has pushed', async () => {
    const { a, b, task } = await built(undefined, [STEPS[0], { id: 'commit', action: 'commit' }]);
    await a.api.commitPush({ task });
    expect(b.ok('commit-push', task).pushed).toBe(true);
  });

  it('waits for the code of a dependency, and of the children that a parent is to review', async () => {
    const { a, b, task } = await built(undefined, STEPS.slice(0, 1));
    const later = (await b.api.createTask({ title: 'Later', workflow: 'flow', after: [task] })).action;
    expect(later).toMatchObject({ blocker: 'code_missing', why: expect.stringContaining(task) });

    const parent = await b.task([{ id: 'sum', requires_children: true }], { id: 'whole', kind: 'composite_task' });
    const child = (await b.api.createChild({ parent, title: 'Part', workflow: 'flow' })).task.id;
    push(b);
    push(a);
    await a.api.next({ task: child, start: true });
    a.write('src/part.js', 'part\n');
    await a.api.completeStep({ task: child, step: 'build' });
    pull(b);
    expect((await b.api.next({ task: later.task_id })).action.kind).toBe('dispatch_step');
    expect((await b.api.next({ task: parent })).action).toMatchObject({
      blocker: 'code_missing',
      why: expect.stringContaining('src/part.js'),
    });
    push(a);
    pull(b);
    await b.drive(parent);
    expect((await a.api.status({ task: parent })).task.status).toBe('done');
  });
});

it('a card reads the parent and the dependency of its task once each', async () => {
  const p = await project({ git: false });
  const first = await p.task([{ id: 'a' }]);
  await p.drive(first);
  const parent = await p.task([{ id: 'sum', requires_children: true }], { id: 'whole', kind: 'composite_task' });
  const { id } = (await p.api.createChild({ parent, title: 'Part', workflow: 'flow', after: [first] })).task;
  const load = vi.spyOn(PostgresStore.prototype, 'load');
  onTestFinished(() => load.mockRestore());
  expect((await p.api.next({ task: id })).action.kind).toBe('dispatch_step');
  expect(load.mock.calls.flat()).toEqual([id, parent, first]);
});

describe('a task that goes to another machine', () => {
  it("is measured from that machine's tree, when a running step is taken over", async () => {
    const { a, b, task } = await machines();
    b.write('notes.md', 'Mine.\n');
    expect((await b.api.next({ task })).action.command).toBe(`owl step start ${task} build`);
    await b.api.next({ task, start: true });
    b.write('stray.md', 'x\n');
    expect((await refusal(b.api.completeStep({ task, step: 'build' }))).details.paths).toEqual(['stray.md']);
    fs.rmSync(b.path('stray.md'));
    b.write('src/new.js', 'new\n');
    await b.api.completeStep({ task, step: 'build' });
    expect((await a.api.next({ task })).action.blocker).toBe('code_missing');
    await verified(a, task);
  });

  it("holds a step that is completed there without a start to its scope, and not to others' commits", async () => {
    const { a, b, task } = await built();
    a.write('docs/other.md', 'Other work.\n');
    push(a);
    pull(b);
    b.write('src/a.js', 'edited by the reviewer\n');
    expect((await refusal(b.api.completeStep({ task, step: 'review' }))).details.paths).toEqual(['src/a.js']);
    b.git('checkout', 'src/a.js');
    expect((await b.api.completeStep({ task, step: 'review' })).action.kind).toBe('done');
  });

  it('commits its own work there, whatever was uncommitted where it was created or runs on other machines', async () => {
    const a = await project();
    const workflow = await a.workflow([{ id: 'build' }, { id: 'ship', action: 'commit' }]);
    const b = a.clone();
    a.write('draft.md', 'Uncommitted.\n');
    const [task, other] = [
      await a.api.createTask({ title: 'One', workflow }),
      await a.api.createTask({ title: 'Two', workflow, start: true }),
    ].map((made) => made.task.id);
    b.write('mine.md', 'Not for any task.\n');
    await b.drive(task, { work: { build: () => b.write('one.js', '1\n') } });
    expect(b.git('show', '--format=', '--name-only', 'origin/main')).toBe('one.js');
    expect((await b.steps(other)).build).toBe('running');
  });

  it('is approved from afar only by one who has its code, and then committed where it was built', async () => {
    const steps = [
      { id: 'plan', session_type: 'discussion', gates: [{ approve: 'Go?' }] },
      { id: 'build', gates: [{ run: node('') }] },
      { id: 'ship', action: 'commit', gates: [{ approve: 'Ship?' }] },
    ];
    const { a, b, task } = await machines(steps);
    b.write('mine.md', 'Uncommitted.\n');
    await a.api.completeStep({ task, step: 'plan' });
    const [{ seen }] = (await b.api.inbox()).items;
    await b.api.approve({ task, step: 'plan', seen });
    await a.drive(task, { until: 'ship', work: { build: () => a.write('src/new.js', 'new\n') } });
    await a.api.commitPush({ task });
    expect((await refusal(b.api.approve({ task, step: 'ship' }))).code).toBe('code_missing');

    b.write('src/new.js', 'new\n');
    expect((await b.api.approve({ task, step: 'ship' })).step.status).toBe('acting');
    expect(await a.api.commitPush({ task })).toMatchObject({ pushed: true, paths: ['src/new.js'] });
    await verified(b, task);
  });
});

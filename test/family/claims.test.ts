import { expect, test } from 'vitest';
import { node, Project, scratch } from '../support/project.js';
import { child, codeOf, create, familyProject, statusOf } from './fixtures.js';

test('a claimed task changes only with its token, which also names it', async () => {
  const p = await familyProject();
  const task = await create(p);
  const { task_id, token } = p.ok('task', 'claim', '--next', '--ttl', '60');
  await create(p);
  expect(task_id).toBe(task);
  const attempts = [
    () => p.api.startStep({ task, step: 'work' }),
    () => p.api.completeStep({ task, step: 'work' }, { token: `${task}.wrong` }),
    () => p.api.updateTask({ task, priority: 1 }),
    () => p.api.abandonTask({ task }),
    () => p.api.claimTask({ task }),
    () => p.api.releaseTask({ task }),
  ];
  for (const attempt of attempts) expect(await codeOf(attempt())).toBe('lease_held');
  expect(JSON.stringify(await (await p.store()).claim(task))).not.toContain(token);
  expect(p.ok('next', '--start', { env: { OWL_TOKEN: token } }).action.task_id).toBe(task);
  expect(p.ok('task', 'release', '--token', token)).toMatchObject({ task_id: task, released: true });
  expect((await p.api.completeStep({ task, step: 'work' })).changed).toBe(true);
});

test("a claim holds in each of a clone's worktrees, and a race between them has one winner", async () => {
  const p = await familyProject();
  const task = await create(p);
  p.commitAll();
  const other = new Project(scratch());
  p.git('worktree', 'add', '--quiet', '-b', 'other', other.root);
  const results = await Promise.all([p, other, p, other].map((side) => side.start('task', 'claim', '--next')));
  expect(results.map(({ error }) => error?.code ?? 'ok').sort()).toEqual([...Array(3).fill('no_available_task'), 'ok']);
  for (const side of [p, other]) expect(await codeOf(side.api.startStep({ task, step: 'work' }))).toBe('lease_held');
});

test('an expired claim is taken over with its running step, and the old token is dead for good', async () => {
  const p = await familyProject();
  const task = await create(p);
  const old = { token: (await p.api.claimTask({ task }, { by: 'ann' })).token };
  await p.api.startStep({ task, step: 'work' }, old);
  await p.expire(task);
  const { token, taken_over_from } = await p.api.claimTask({ next: true });
  expect([taken_over_from, (await p.steps(task)).work]).toEqual(['ann', 'running']);
  expect(await codeOf(p.api.completeStep({ task, step: 'work' }, old))).toBe('lease_held');
  await p.api.completeStep({ task, step: 'work' }, { token });
  await p.api.releaseTask({ task }, { token });
  expect(await codeOf(p.api.completeStep({ task, step: 'wrap' }, old))).toBe('lease_lost');
});

test('working renews a claim, even one that ran out and was not taken', async () => {
  const p = await familyProject();
  const task = await create(p);
  const { token } = await p.api.claimTask({ task });
  await p.expire(task);
  await p.api.startStep({ task, step: 'work' }, { token });
  expect(await codeOf(p.api.claimTask({ task }))).toBe('lease_held');
});

test('a claim is renewed again and again while a check runs', async () => {
  const p = await familyProject();
  const signals = new Project(scratch());
  const wait = `setInterval(() => fs.existsSync(${JSON.stringify(signals.path('end'))}) && process.exit(0), 50)`;
  const task = await p.task([{ id: 'work', gates: [{ run: node(wait), timeout: 60 }] }]);
  const { token, expires_at } = await p.api.claimTask({ task, ttl: 1 });
  const completing = p.start('step', 'complete', task, 'work', '--token', token);
  const expiry = async () => Date.parse((await (await p.store()).claim(task)).expires_at);
  await expect.poll(expiry, { timeout: 30_000 }).toBeGreaterThan(Date.parse(expires_at));
  await expect.poll(expiry, { timeout: 30_000 }).toBeGreaterThan((await expiry()) + 1000);
  signals.write('end', '');
  expect((await completing).step.status).toBe('done');
});

test('finishing ends a claim, and its holder can still archive the task', async () => {
  const p = await familyProject();
  const task = await create(p);
  const { token } = await p.api.claimTask({ task });
  for (const step of ['work', 'wrap']) await p.api.completeStep({ task, step }, { token });
  expect(await (await p.store()).claims()).toEqual([]);
  expect(await codeOf(p.api.claimTask({ task }))).toBe('task_done');
  expect((await p.api.archive({}, { token })).archived_to).toContain(task);
});

test("a person approves, and ends another's claim, without a token", async () => {
  const p = await familyProject();
  const task = await p.task([{ id: 'work', gates: [{ approve: 'Good?' }] }, { id: 'wrap' }]);
  const { token } = await p.api.claimTask({ task });
  await p.api.completeStep({ task, step: 'work' }, { token });
  expect((await p.api.approve({ task, step: 'work' })).step.status).toBe('done');
  expect(p.owl('task', 'release', task, '--force', { env: { OWL_RUN: '1' } }).error.code).toBe('human_required');
  expect((await p.api.releaseTask({ task, force: true })).released).toBe(true);
});

test("agents share out a family's children, and a held child keeps the family from being abandoned", async () => {
  const p = await familyProject();
  const parent = await create(p, 'family');
  const [first, second] = [await child(p, parent), await child(p, parent, 'job', { label: ['ui'] })];
  await child(p, parent, 'job', { after: [first] });
  expect((await p.api.claimTask({ next: true, label: ['ui'] })).task_id).toBe(second);
  expect((await p.api.claimTask({ next: true })).task_id).toBe(first);
  expect(await codeOf(p.api.claimTask({ next: true }))).toBe('no_available_task');
  expect((await p.api.next({ task: parent })).action.kind).toBe('stop_blocked');
  expect(await codeOf(p.api.abandonTask({ task: parent }))).toBe('lease_held');
  expect(await statusOf(p, parent)).toBe('open');
});

import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { onFiles } from '../support/database.js';
import { node, refusal } from '../support/project.js';
import { child, cloneOf, codeOf, create, listed, statusOf } from './fixtures.js';
import { exclusive, isPromoting, sliced, stateOf, worktrees } from './sliced.js';

test('a slice has a named branch and a worktree, in which owl sees the same tasks and checks its own code', async () => {
  const { p, parent, slice } = await sliced([{ run: node("fs.statSync('mine')") }]);
  const { task, branch, tree, save } = await slice();
  expect([branch, tree.root]).toEqual([`owl/${task}-add-a-part`, p.path('.owl/worktrees', `${task}-add-a-part`)]);
  expect(await listed(tree)).toEqual([parent, task]);
  expect(tree.ok('next').action.task_id).toBe(task);
  save('mine');
  await p.api.completeStep({ task, step: 'work' });
  expect([await statusOf(p, task), tree.exists(`tasks/${task}`), p.exists('mine')]).toEqual(['done', false, false]);
});

test('a done slice holds its parent and dependents until it is promoted, and they then start from its work', async () => {
  const { p, parent, slice } = await sliced();
  const first = await slice();
  const second = await slice({ after: [first.task] });
  await first.finish('one');
  expect(await codeOf(p.api.startStep({ task: second.task, step: 'work' }))).toBe('task_blocked');
  expect((await p.api.next({ task: parent })).action.command).toBe(`owl promote ${first.task}`);
  const { commit_sha, checks } = p.ok('promote', first.task);
  expect([commit_sha, checks, p.read('one')]).toEqual([p.git('rev-parse', 'main'), [exclusive], 'new\n']);
  expect([first.tree.exists('.'), p.git('branch', '--list', first.branch)]).toEqual([false, '']);
  expect((await p.api.promote({ task: first.task })).changed).toBe(false);
  await p.api.startStep({ task: second.task, step: 'work' });
  expect(second.tree.exists('one')).toBe(true);
});

test("a slice commits its code on its branch, and its state goes into the parent's commit", async () => {
  const { p, slice } = await sliced([], [{ id: 'commit', action: 'commit' }]);
  const steps = [
    { id: 'archive', requires_children: true, action: 'archive' },
    { id: 'commit', action: 'commit' },
  ];
  await p.workflow(steps, { id: 'shipped', kind: 'composite_task' });
  p.commitAll();
  const parent = await create(p, 'shipped');
  const { task, tree } = await slice({ parent });
  await p.drive(parent, { work: { work: () => tree.write('code.js', 'export {};\n') } });
  expect(p.git('show', '--name-only', '--format=', onFiles ? 'HEAD~' : 'HEAD')).toBe('code.js');
  if (onFiles) expect(p.git('show', '--name-only', '--format=', 'HEAD')).toContain(`${task}-add-a-part/task.yaml`);
  expect([p.git('status', '--porcelain'), worktrees(p)]).toEqual(['', 1]);
});

test('a conflict, or a check that fails only on the merged code, changes nothing', async () => {
  const { p, slice } = await sliced();
  const [oil, water, rival] = [await slice(), await slice(), await slice()];
  await oil.finish('oil');
  await water.finish('water');
  await rival.finish('oil', 'other\n');
  await p.api.promote({ task: oil.task });
  const states = () => [p, water.tree, rival.tree].map(stateOf);
  const before = states();
  expect(await codeOf(p.api.promote({ task: water.task }))).toBe('gate_failed');
  expect(await refusal(p.api.promote({ task: rival.task }))).toMatchObject({
    code: 'promote_conflict',
    details: { conflicts: ['oil'] },
  });
  expect(states()).toEqual(before);
});

test("the parent's branch is left alone if it moved while the checks ran", async () => {
  const intrude = `if (${isPromoting} && !fs.existsSync('../moved')) {
    fs.writeFileSync('../moved', '');
    child_process.execSync('git commit --allow-empty -m Meanwhile', { cwd: '../../..' });
  }`;
  const { p, slice } = await sliced([{ run: node(intrude) }]);
  const { task, finish } = await slice();
  await finish('one');
  expect(p.owl('promote', task)).toMatchObject({ exit: 2, error: { code: 'busy' } });
  expect([p.git('log', '-1', '--format=%s'), p.exists('one')]).toEqual(['Meanwhile', false]);
  await p.api.promote({ task });
  expect(p.exists('one')).toBe(true);
});

test.each([
  ['adds to', ({ save }) => save('extra'), 'extra'],
  ['takes from', ({ tree }) => (tree.git('rm', 'guard'), tree.commitAll()), 'guard'],
])('a commit that %s what was approved is not promoted', async (_, change, path) => {
  const { p, slice } = await sliced([{ run: exclusive }, { approve: 'Good?' }]);
  const made = await slice();
  made.save('guard');
  await made.finish('one');
  change(made);
  expect(await refusal(p.api.promote({ task: made.task }))).toMatchObject({
    code: 'evidence_stale',
    details: { paths: [path] },
  });
  await p.api.reopenStep({ task: made.task, step: 'work' });
  await p.drive(made.task, { until: null });
  expect((await p.api.promote({ task: made.task })).changed).toBe(true);
});

test('uncommitted work is never removed or overwritten, in the slice or in the main checkout', async () => {
  const { p, slice } = await sliced();
  const { task, tree, save, finish } = await slice();
  expect(await codeOf(p.api.promote({ task }))).toBe('workflow_incomplete');
  save('.gitignore', '.env\n');
  await finish('README.md');
  tree.write('draft', 'Unsaved.\n');
  expect((await refusal(p.api.promote({ task }))).details.paths).toEqual(['draft']);
  fs.renameSync(tree.path('draft'), tree.path('.env'));
  p.write('README.md', 'Mine.\n');
  expect(await codeOf(p.api.promote({ task }))).toBe('promote_refused');
  expect(p.read('README.md')).toBe('Mine.\n');
  p.git('checkout', 'README.md');
  expect((await p.api.promote({ task })).worktree_kept).toContain('.env');
  expect(tree.read('.env')).toBe('Unsaved.\n');
});

test("the parent's branch moves even when another is checked out", async () => {
  const { p, slice } = await sliced();
  const { task, finish } = await slice();
  await finish('one');
  p.git('switch', '--quiet', '--create', 'elsewhere');
  await p.api.promote({ task });
  expect([p.git('show', 'main:one'), p.exists('one')]).toEqual(['new', false]);
});

test('a slice that is reopened after its promotion gets a worktree again, and can be promoted again', async () => {
  const { p, parent, slice } = await sliced();
  const { task, finish } = await slice();
  await finish('one');
  await p.api.promote({ task });
  await p.api.reopenStep({ task, step: 'work' });
  await finish('two');
  await p.api.promote({ task });
  expect([p.exists('two'), (await p.steps(parent)).gather]).toEqual([true, 'ready']);
});

test('a slice without its worktree is never checked in the main checkout', async () => {
  const { p, parent, slice } = await sliced([{ run: node("fs.statSync('mine')") }]);
  const { task, tree, save } = await slice();
  save('mine');
  const other = cloneOf(p);
  other.git('remote', 'remove', 'origin');
  expect(await codeOf(other.api.startStep({ task, step: 'work' }))).toBe('worktree_failed');
  fs.rmSync(tree.root, { recursive: true });
  expect((await refusal(p.api.doctor())).details.problems).toMatchObject([{ code: 'missing_worktree' }]);
  expect((await p.api.completeStep({ task, step: 'work' })).step.status).toBe('done');
  expect(await codeOf(p.api.promote({ task: await child(p, parent) }))).toBe('promote_refused');
});

test('a slice that cannot be created leaves no branch or worktree', async () => {
  const { p, parent, slice } = await sliced();
  expect(await codeOf(slice({ after: [parent] }))).toBe('dependency_cycle');
  expect([worktrees(p), p.git('branch', '--list', 'owl/*')]).toEqual([1, '']);
  p.git('switch', '--quiet', '--detach');
  expect(await codeOf(slice())).toBe('worktree_failed');
});

test('a descendant of a slice without its worktree is never sent to the main checkout', async () => {
  const { p, slice } = await sliced([{ run: node("fs.statSync('mine')") }]);
  const { task: parent, tree, save } = await slice({ workflow: 'family' });
  save('mine');
  const [task, unwatched] = [await child(p, parent, 'part'), await child(p, parent)];
  const lose = () => fs.rmSync(tree.root, { recursive: true });
  lose();
  expect(await refusal(p.api.showStep({ task }))).toMatchObject({ code: 'worktree_failed', fix: 'owl doctor --fix' });
  expect((await p.api.completeStep({ task, step: 'work' })).step.status).toBe('done');
  lose();
  expect(JSON.stringify((await p.api.next({ task: unwatched, start: true })).bundle)).toContain(tree.root);
  lose();
  const { task: below } = await p.api.createChild({ parent, title: 'Below', workflow: 'part', worktree: true });
  expect(fs.existsSync(`${below.worktree}/mine`)).toBe(true);
});

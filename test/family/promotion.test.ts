import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { node, refusal } from '../support/project.js';
import { codeOf } from './fixtures.js';
import { isPromoting, sliced, stateOf, worktrees } from './sliced.js';

/** A done slice whose parent's branch has gone on, and whose check runs `script` on the merge. */
async function diverged(script, more = []) {
  const { p, slice } = await sliced([{ run: node(`if (${isPromoting}) { ${script} }`), timeout: 60 }], more);
  const made = await slice();
  made.save('.gitignore', 'built\n');
  made.tree.write('built', 'Ignored.\n');
  await made.finish('ours');
  p.write('theirs', 'new\n');
  p.git('add', 'theirs');
  p.git('commit', '--message', 'Go on');
  return { p, ...made, promote: () => p.api.promote({ task: made.task }) };
}

async function killed() {
  const made = await diverged(`if (!fs.existsSync('../killed')) {
    fs.writeFileSync('../killed', '');
    setInterval(() => fs.existsSync('../go') && process.exit(), 20);
  }`);
  const { p, task, branch } = made;
  const tips = p.git('rev-parse', 'main', branch);
  const running = p.start('promote', task);
  await expect.poll(() => p.exists('.owl/worktrees/killed'), { timeout: 30_000 }).toBe(true);
  running.child.kill('SIGKILL');
  p.write('.owl/worktrees/go', '');
  await running;
  expect([p.git('rev-parse', 'main', branch), p.exists('ours')]).toEqual([tips, false]);
  return made;
}

test("the checks see both sides of the merge and the slice's ignored files, and the parent's branch is the first parent", async () => {
  const { p, branch, promote } = await diverged("['ours', 'theirs', 'built'].forEach((path) => fs.statSync(path))");
  const tips = p.git('rev-parse', 'main', branch);
  await promote();
  expect([p.git('rev-parse', 'main^1', 'main^2'), worktrees(p)]).toEqual([tips, 1]);
});

test('a file that the commit step left out cannot make the merge pass', async () => {
  const commit = { id: 'commit', requires: ['work'], action: 'commit' };
  const { tree, promote } = await diverged("fs.statSync('draft')", [commit]);
  tree.write('draft', 'Unsaved.\n');
  expect([await codeOf(promote()), tree.read('draft')]).toEqual(['gate_failed', 'Unsaved.\n']);
});

test.each(['--assume-unchanged', '--skip-worktree'])(
  'an edit that is hidden by %s cannot make the merge pass',
  async (flag) => {
    const { tree, promote } = await diverged("process.exit(fs.readFileSync('ours', 'utf8') === 'Hidden.' ? 0 : 1)");
    tree.git('merge', 'main');
    tree.git('update-index', flag, 'ours');
    tree.write('ours', 'Hidden.');
    expect([await codeOf(promote()), tree.read('ours')]).toEqual(['gate_failed', 'Hidden.']);
  },
);

test('a worktree with an edit that git overlooks is kept after its promotion', async () => {
  const { tree, promote } = await diverged('');
  tree.git('update-index', '--assume-unchanged', 'ours');
  tree.write('ours', 'Hidden.');
  expect([(await promote()).worktree_kept, tree.read('ours')]).toEqual([expect.stringContaining('edits'), 'Hidden.']);
});

test("a slice's ignored file is not overwritten by one that the parent's branch has", async () => {
  const { p, tree, promote } = await diverged("process.exit(fs.readFileSync('built', 'utf8') === 'Tracked.' ? 7 : 0)");
  p.write('built', 'Tracked.');
  p.commitAll();
  expect([(await refusal(promote())).details.exit_code, tree.read('built')]).toEqual([7, 'Ignored.\n']);
});

test("the checks never see a submodule at the slice's commit where the merge has another", async () => {
  const { p, slice } = await sliced([{ run: node(`if (${isPromoting}) fs.statSync('lib/old')`) }]);
  const { task, tree, finish } = await slice();
  tree.git('init', 'lib');
  tree.write('lib/old', '');
  tree.git('-C', 'lib', 'add', 'old');
  tree.git('-C', 'lib', '-c', 'user.name=A', '-c', 'user.email=a@example.invalid', 'commit', '--message', 'Old');
  await finish('ours');
  p.git('merge', tree.git('rev-parse', 'HEAD'));
  p.git('update-index', '--cacheinfo', `160000,${p.git('rev-parse', 'HEAD')},lib`);
  p.git('commit', '--message', 'Move the submodule');
  expect(await codeOf(p.api.promote({ task }))).toBe('gate_failed');
  p.git('reset', '--keep', 'HEAD~');
  // The submodule's commits are nowhere else.
  expect([(await p.api.promote({ task })).worktree_kept, tree.exists('lib/old')]).toEqual([
    'Git would not remove it.',
    true,
  ]);
});

test('what changes in a merged file during the checks is stashed, and the slice is as it was', async () => {
  const { p, tree, promote } = await diverged("fs.writeFileSync('theirs', 'Edited.'); process.exit(1)");
  const before = stateOf(tree);
  expect(await codeOf(promote())).toBe('gate_failed');
  expect([stateOf(tree), p.git('show', 'stash:theirs')]).toEqual([before, 'Edited.']);
});

test('a merge is not promoted if its worktree was switched away from it during the checks', async () => {
  const { p, promote } = await diverged("child_process.execSync('git switch --detach HEAD^2')");
  expect([await codeOf(promote()), p.exists('ours')]).toEqual(['busy', false]);
});

test('two promotions at once merge once', async () => {
  const { p, promote } = await diverged('');
  const results = await Promise.all([promote(), promote()]);
  expect([results.map(({ changed }) => changed).sort(), worktrees(p)]).toEqual([[false, true], 1]);
});

test('a promotion that is killed in its checks moves no branch, and the next one clears up after it', async () => {
  const { p, promote } = await killed();
  await promote();
  expect([p.exists('ours'), worktrees(p)]).toEqual([true, 1]);
});

test('a slice that is reopened after a killed promotion is back on its branch', async () => {
  const { p, task, tree, branch } = await killed();
  await p.api.reopenStep({ task, step: 'work' });
  expect([tree.git('branch', '--show-current'), tree.exists('theirs')]).toEqual([branch, false]);
});

test('work that is done in the worktree after a killed promotion is never dropped', async () => {
  const { tree, promote } = await killed();
  tree.write('theirs', 'Mine.\n');
  expect(await codeOf(promote())).toBe('worktree_failed');
  tree.commitAll();
  expect([await codeOf(promote()), tree.read('theirs')]).toEqual(['worktree_failed', 'Mine.\n']);
});

test('a file that is added to the merge after a killed promotion is never dropped', async () => {
  const { tree, promote } = await killed();
  tree.write('mine', 'Mine.\n');
  tree.git('add', 'mine');
  tree.git('commit', '--amend', '--no-edit');
  expect([await codeOf(promote()), tree.exists('mine')]).toEqual(['worktree_failed', true]);
});

test('a file that the parent has stopped tracking, and a check builds, does not keep the slice off its branch', async () => {
  const { p, tree, promote } = await diverged("fs.writeFileSync('README.md', 'Built.'); process.exit(1)");
  p.git('rm', 'README.md');
  p.git('commit', '--message', 'Build the README');
  p.write('.git/info/exclude', 'README.md\n');
  const before = stateOf(tree);
  expect([await codeOf(promote()), stateOf(tree)]).toEqual(['gate_failed', before]);
});

test("a parent's commit that is amended during the checks costs only another promotion", async () => {
  const { p, promote } = await diverged(`if (!fs.existsSync('../amended')) {
    fs.writeFileSync('../amended', '');
    child_process.execSync('git -C ../../.. commit --amend --message Reworded');
  }`);
  expect(await codeOf(promote())).toBe('busy');
  await promote();
  expect(p.exists('ours')).toBe(true);
});

test('a checkout that fails halfway leaves the slice as it was', async () => {
  const { p, tree, promote } = await diverged('');
  p.write('.git/info/attributes', 'theirs filter=offline\n');
  for (const [key, value] of Object.entries({ clean: 'cat', smudge: 'false', required: 'true' }))
    p.git('config', `filter.offline.${key}`, value);
  const before = stateOf(tree);
  await refusal(promote());
  expect(stateOf(tree)).toEqual(before);
});

test("what a promotion that is killed in a checkout leaves is not taken for the slice's work", async () => {
  const { p, task, tree, branch, promote } = await diverged('');
  p.write('.git/info/attributes', 'theirs filter=kill\n');
  p.git('config', 'filter.kill.smudge', `kill -9 $(cat '${p.path('.git/pid')}') $PPID`);
  const running = p.start('promote', task);
  p.write('.git/pid', String(running.child.pid));
  expect(await running).toEqual({ signal: 'SIGKILL' });
  p.git('config', '--unset', 'filter.kill.smudge');
  expect([tree.exists('ours'), await codeOf(promote())]).toEqual([false, 'worktree_failed']);

  fs.rmSync(tree.git('rev-parse', '--git-path', 'index.lock'));
  tree.git('checkout', '--force', branch);
  await promote();
  expect(p.exists('ours')).toBe(true);
});

test("a promoted slice's files are deleted, together with those that an earlier deletion left", async () => {
  const { p, promote } = await diverged('');
  p.write('.owl/worktrees/removed-earlier/file', '');
  await promote();
  await expect.poll(() => fs.readdirSync(p.path('.owl/worktrees')), { timeout: 30_000 }).toEqual(['.gitignore']);
});

test('a worktree that is locked stays', async () => {
  const { p, tree, promote } = await diverged('');
  p.git('worktree', 'lock', tree.root);
  expect((await promote()).worktree_kept).toBe('Git would not remove it.');
  expect(tree.exists('ours')).toBe(true);
});

import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { begin, codeOf, on } from '../gates/fixtures.js';
import { onFiles } from '../support/database.js';
import { Project, project, refusal, scratch } from '../support/project.js';
import { another, built, committed, started, steps } from './fixtures.js';

describe("a task's commit", () => {
  it('holds the files of owl init, and its final state and pinned workflow where those are files', async () => {
    const t = await begin(steps);
    expect(await codeOf(t.commit())).toBe('workflow_incomplete');
    await t.complete('build');
    expect((await t.commit({ dry_run: true })).paths).toContain('.owl/workflows/');
    const { paths } = await t.commit();
    expect(paths).toContain('.owl/config.yaml');
    expect(paths.some((path) => path.startsWith('.owl/machines/'))).toBe(onFiles);
    expect(paths.some((path) => path.includes(t.task))).toBe(onFiles);
    if (onFiles) expect(JSON.parse(t.p.git('show', `HEAD:tasks/${t.task}/task.yaml`)).snapshot.value.task).toBe('done');
    expect(t.p.git('log', '-1', '--format=%s')).toBe('A task');
    expect(t.p.git('status', '--porcelain')).toBe('');
  });

  it('holds renames, deletions, odd names and changes of kind', async () => {
    const t = await started({ files: { 'lib/x.js': 'x' } });
    const { p } = t;
    renameSync(p.path('a.js'), p.path('c.js'));
    rmSync(p.path('b.js'));
    rmSync(p.path('lib'), { recursive: true });
    const made = ['b.js/x.js', '-n', '*.js', 'é "名"\n.txt', ':(top)x'];
    for (const path of made) p.write(path, path);
    symlinkSync('b.js', p.path('lib'));
    await t.complete('build');
    await t.commit({ message: '#12 $(id)\n\nWhy.' });
    expect(committed(p).sort()).toEqual([...made, 'a.js', 'b.js', 'c.js', 'lib', 'lib/x.js'].sort());
    expect(p.git('log', '-1', '--format=%B')).toBe('#12 $(id)\n\nWhy.');
    expect(p.git('status', '--porcelain')).toBe('');
  });

  it('removes a file that the task stopped tracking, and does not commit what it now holds', async () => {
    const t = await started({ files: { '.env': 'TOKEN=' } });
    t.p.git('rm', '--cached', '.env');
    t.p.write('.gitignore', '.env\n');
    t.p.write('.env', 'TOKEN=real');
    await t.complete('build');
    await t.commit();
    expect(t.p.git('ls-tree', 'HEAD', '.env')).toBe('');
    expect(t.p.read('.env')).toBe('TOKEN=real');
  });

  it.each(['--sparse-index', '--no-sparse-index'])('leaves a clean index in a checkout with %s', async (kind) => {
    const t = await started({ files: { 'far/x.js': 'x' } });
    t.p.git('sparse-checkout', 'set', kind, '.owl', '.claude', '.agents', 'tasks', 'docs');
    t.p.write('a.js', 'changed');
    t.p.write('empty.js', '');
    t.p.git('add', '--intent-to-add', 'empty.js');
    await t.complete('build');
    await t.commit();
    expect([committed(t.p).sort(), t.p.exists('far')]).toEqual([['a.js', 'empty.js'], false]);
    expect(t.p.git('status', '--porcelain')).toBe('');
  });

  it('leaves alone what was modified, staged or untracked before', async () => {
    const before = (p) => {
      p.write('a.js', 'staged');
      p.git('add', 'a.js');
      for (const path of ['a.js', 'b.js', 'notes.txt']) p.write(path, 'mine');
    };
    const t = await built({ before });
    await t.commit();
    expect(committed(t.p)).toEqual(['new.js']);
    expect(t.p.git('status', '--porcelain')).toBe('MM a.js\n M b.js\n?? notes.txt');
    expect(t.p.git('show', ':a.js')).toBe('staged');
  });

  it('is refused until each path that was dirty before and changed again is named', async () => {
    const t = await built({ before: (p) => ['a.js', 'b.js'].forEach((path) => p.write(path, 'mine')) });
    for (const path of ['a.js', 'b.js']) t.p.write(path, 'mine and more');
    expect(await refusal(t.commit())).toMatchObject({ code: 'commit_ambiguous', details: { paths: ['a.js', 'b.js'] } });
    expect((await refusal(t.commit({ include: ['a.js'] }))).details.paths).toEqual(['b.js']);
    const { left_out } = t.p.ok('commit-push', '--include', './a.js', '--exclude', t.p.path('b.js'));
    expect(left_out).toEqual([{ path: 'b.js', reason: 'excluded' }]);
    expect(committed(t.p)).toEqual(['a.js', 'new.js']);
  });

  it('is refused for a mistyped path, and takes a deleted one or a glob', async () => {
    const t = await built();
    rmSync(t.p.path('a.js'));
    expect(await codeOf(t.commit({ exclude: ['nwe.js'] }))).toBe('invalid_arguments');
    await t.commit({ exclude: ['a.js', '*.tmp'] });
    expect(committed(t.p)).toEqual(['new.js']);
  });

  it('leaves out and names new secrets, unless one is included by its own name', async () => {
    const t = await built();
    const key = '-----BEGIN OPENSSH PRIVATE KEY-----\nabc\n';
    for (const [path, text] of Object.entries({ '.env': 'A=1', '.env.example': 'A=', deploy: key, 'test.pem': key }))
      t.p.write(path, text);
    t.p.git('add', '.env');
    const { left_out } = await t.commit({ include: ['.', 'test.pem'] });
    expect(left_out).toEqual(['.env', 'deploy'].map((path) => ({ path, reason: 'it looks like a secret' })));
    expect(committed(t.p)).toEqual(['.env.example', 'new.js', 'test.pem']);
  });

  it('is shown by a dry run, which changes nothing', async () => {
    const t = await built();
    const look = async () => [t.p.git('status', '--porcelain'), t.p.git('rev-parse', 'HEAD'), await t.events()];
    const before = await look();
    const { paths } = await t.commit({ dry_run: true });
    expect(await look()).toEqual(before);
    await t.commit();
    expect(t.p.git('show', '--format=', '--name-only').split('\n')).toEqual(paths.toSorted());
  });

  it('can be the first of a repository, from a project in a subfolder', async () => {
    const outer = new Project(scratch());
    outer.git('init', '--quiet');
    outer.identify();
    outer.write('web/before.txt', '');
    const p = new Project(outer.path('web'));
    await p.api.init();
    const t = on(p, await p.task(steps));
    for (const path of ['web/new.js', 'elsewhere.txt']) outer.write(path, '');
    await t.complete('build');
    await t.commit();
    expect(committed(outer)).toEqual(['web/new.js']);
    expect(outer.git('status', '--porcelain')).toBe('?? elsewhere.txt\n?? web/before.txt');
  });

  it('is skipped outside git, with that reason', async () => {
    const p = await project({ git: false });
    const t = on(p, await p.task(steps));
    await t.complete('build');
    expect(await t.commit()).toMatchObject({
      pushed: false,
      reason: expect.stringContaining('not in git'),
      action: { kind: 'done' },
    });
  });
});

describe('beside another task', () => {
  it("it leaves that task's state and work, and is refused for a path that both changed", async () => {
    const t = await built();
    const other = await another(t.p);
    for (const path of ['theirs.js', 'new.js']) t.p.write(path, 'theirs');
    await other.complete('build');
    expect((await refusal(t.commit())).details.ambiguous).toEqual([
      { path: 'new.js', reason: `${other.task} changed it too` },
    ]);
    const { left_out } = await t.commit({ include: ['new.js'] });
    expect(left_out).toEqual([{ path: 'theirs.js', reason: `it is the work of ${other.task}` }]);
    expect(t.p.git('status', '--porcelain')).toBe(`${onFiles ? `?? tasks/${other.task}/\n` : ''}?? theirs.js`);
    await other.commit();
    expect(committed(t.p)).toEqual(['theirs.js']);
  });

  it('it leaves what that task finished and did not commit', async () => {
    const t = await built();
    const other = await another(t.p, await t.p.workflow([{ id: 'build' }], { id: 'quick' }));
    t.p.write('theirs.js', '');
    await other.complete('build');
    await t.commit();
    expect(committed(t.p)).toEqual(['new.js']);
  });

  it('it takes no notice of a discussion', async () => {
    const t = await started();
    await another(t.p, await t.p.workflow([{ id: 'talk', session_type: 'discussion' }], { id: 'talk' }));
    t.p.write('new.js', '');
    await t.complete('build');
    await t.commit();
    expect(committed(t.p)).toEqual(['new.js']);
  });
});

describe('in another clone', () => {
  async function continued(before) {
    const first = await started({ before });
    first.p.write('half.js', '');
    first.p.commitAll('Half done');
    const p = new Project(scratch());
    p.git('clone', '--quiet', first.p.addRemote(), '.');
    p.identify();
    if (!before) await p.api.next({ task: first.task, start: true });
    p.write('rest.js', '');
    const t = on(p, first.task);
    await t.complete('build');
    return t;
  }

  it('a task that began on a clean tree is committed and pushed', async () => {
    const t = await continued();
    expect((await t.commit()).pushed).toBe(true);
    expect(committed(t.p)).toEqual(['rest.js']);
  });

  it('a task that began on a tree which that clone cannot see asks about each path', async () => {
    const t = await continued((p) => p.write('notes.txt', 'mine'));
    expect((await refusal(t.commit())).details.paths).toEqual(['rest.js']);
    expect((await t.commit({ include: ['.'] })).pushed).toBe(true);
  });
});

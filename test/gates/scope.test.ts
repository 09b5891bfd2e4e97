import { renameSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Project, project, scratch } from '../support/project.js';
import { begin, codeOf, on } from './fixtures.js';

const files = { 'src/a.js': 'a', 'test/a.js': 'test', 'docs.md': 'docs', '.gitignore': '*.log' };
const scoped = { id: 'build', writes: ['src/**', 'test'], protect: ['test/a.js'] };

async function outside(t, step = 'build') {
  const { code, details } = await t.refused(step);
  expect(code).toBe('scope_violation');
  return details.paths;
}

describe('a scope', () => {
  it('sees untracked, committed, deleted, renamed and oddly named files, and costs nothing', async () => {
    const t = await begin([scoped], {}, { files });
    const { p } = t;
    await t.start('build');
    p.write('committed.txt', '');
    p.commitAll();
    rmSync(p.path('docs.md'));
    renameSync(p.path('test/a.js'), p.path('src/moved.js'));
    const odd = ['-n', 'a "b"\n*.js', 'srcs/é 名.js', ':(top)x'];
    for (const path of [...odd, 'src/.hidden/[x] é.js', 'test/new.js', 'debug.log']) p.write(path, 'text');
    expect((await outside(t)).sort()).toEqual([...odd, 'committed.txt', 'docs.md', 'test/a.js'].sort());
    expect(await codeOf(t.verify())).toBe('scope_violation');
    expect((await t.context()).spent.attempts).toBe(0);
  });

  it('is measured from the first start, through failed attempts and further starts', async () => {
    const t = await begin([scoped], {}, { files });
    t.p.write('before.txt', '');
    await t.start('build');
    t.p.write('test/a.js', 'weakened');
    await t.fail('build');
    await t.start('build');
    expect(await outside(t)).toEqual(['test/a.js']);
    t.p.write('test/a.js', 'test');
    expect((await t.complete('build')).step.status).toBe('done');
  });

  it('is measured from when a step became ready if it was never started', async () => {
    const t = await begin([
      { id: 'first', session_type: 'discussion' },
      { id: 'build', writes: 'none' },
    ]);
    t.p.write('first.txt', '');
    await t.complete('first');
    t.p.write('second.txt', '');
    expect(await outside(t)).toEqual(['second.txt']);
  });

  it('is not escaped by skipping the step or by going back to a discussion', async () => {
    const t = await begin(
      [
        { id: 'plan', session_type: 'discussion' },
        { ...scoped, optional: true },
      ],
      {},
      { files },
    );
    await t.complete('plan', { next: true });
    t.p.write('test/a.js', 'weakened');
    expect(await codeOf(t.skip('build'))).toBe('scope_violation');
    await t.reopen('plan');
    await t.fail('plan');
    await t.complete('plan', { next: true });
    expect(await outside(t)).toEqual(['test/a.js']);
  });

  it('lets a change stand once a step that may make it has taken it over', async () => {
    const t = await begin([scoped, { id: 'read', writes: 'none' }], {}, { files });
    await t.complete('build', { next: true });
    t.p.write('src/a.js', 'mended by the reviewer');
    t.p.write('docs.md', 'not for either step');
    await t.reopen('build');
    expect(await outside(t)).toEqual(['docs.md']);
    t.p.write('docs.md', 'docs');
    expect((await t.p.drive(t.task)).kind).toBe('done');
  });

  it('is shared with steps that run beside it, but not with a discussion or one that never ran', async () => {
    const t = await begin([
      { id: 'build', writes: ['src'] },
      { id: 'docs', writes: ['docs'], requires: [] },
      { id: 'idle', writes: ['idle'], requires: [] },
      { id: 'talk', session_type: 'discussion', requires: [] },
    ]);
    for (const step of ['build', 'docs', 'talk']) await t.start(step);
    for (const folder of ['src', 'docs', 'idle']) t.p.write(`${folder}/file`, '');
    expect(await outside(t)).toEqual(['idle/file']);
    rmSync(t.p.path('idle/file'));
    await t.complete('docs');
    expect((await t.complete('build')).step.status).toBe('done');
  });

  it("covers only the project's folder of a larger repository", async () => {
    const outer = new Project(scratch());
    outer.git('init', '--quiet');
    outer.write('apps/web/src/a.js', 'a');
    const p = new Project(outer.path('apps/web'));
    await p.api.init();
    const t = on(p, await p.task([scoped]));
    for (const path of ['elsewhere.txt', 'apps/web/src/b.js', 'apps/web/stray.txt']) outer.write(path, '');
    expect(await outside(t)).toEqual(['stray.txt']);
  });

  it('works in a repository with no commit, and writes nothing to .git', async () => {
    const p = await project({ git: false });
    p.git('init', '--quiet');
    const t = on(p, await p.task([scoped]));
    p.write('stray.txt', 'text');
    expect(await outside(t)).toEqual(['stray.txt']);
    expect(p.git('count-objects')).toMatch(/^0 objects/);
    expect(p.exists('.git/index')).toBe(false);
  });

  it('is reported as unchecked outside git', async () => {
    const t = await begin([{ ...scoped, gates: [{ check: 'test' }] }], {}, { git: false });
    t.p.write('stray.txt', '');
    expect(await t.complete('build')).toMatchObject({ step: { status: 'done' }, unchecked: ['scope', 'staleness'] });
  });
});

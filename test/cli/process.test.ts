import { spawnSync } from 'node:child_process';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { bin, Project, project, scratch } from '../support/project.js';
import { samples } from '../support/samples.js';

describe('the owl process', () => {
  it('gives the same results from a subfolder, with --root, in a path with spaces and under LANG=C', async () => {
    const p = await project({ folder: 'my app (é)', files: { 'src/deep/a.js': '' } });
    const cwd = p.path('src/deep');
    const env = { LANG: 'C', LC_ALL: 'C' };
    const { task } = p.ok('task', 'create', 'Größe 限制', { cwd, env });
    p.ok('artifact', 'write', 'brief', '--body', '-', { cwd, env, input: `${samples.brief}Größe\n` });
    p.ok('step', 'complete', 'brief', { cwd, env });
    const expected = p.ok('step', 'show', 'design');
    expect(expected.bundle.task).toMatchObject({ id: task.id, title: 'Größe 限制' });
    expect(p.ok('step', 'show', 'design', { cwd, env })).toEqual(expected);
    expect(p.ok('--root', p.root, 'step', 'show', 'design', { cwd: scratch() })).toEqual(expected);
    expect(p.run(['artifact', 'read', 'brief'], { cwd, env }).stdout).toBe(`${samples.brief}Größe\n`);
    expect(fs.readdirSync(cwd)).toEqual(['a.js']);
  });

  it('sends a megabyte of JSON whole through a slow pipe, and ends quietly when the reader leaves', async () => {
    const p = await project({ git: false });
    const { task } = await p.api.createTask({ title: 'Long' });
    const body = 'Ünïcode line\n'.repeat(90_000);
    await p.artifact(task.id, 'plan', body);
    const piped = (reader, flags = '') =>
      spawnSync('sh', ['-c', `"$0" ${flags} "$1" artifact read plan --json | ${reader}`, process.execPath, bin], {
        cwd: p.root,
        env: p.env,
        encoding: 'utf8',
        maxBuffer: 1 << 24,
      });
    expect(JSON.parse(piped('(sleep 1; cat)').stdout).body).toBe(body);
    // Node makes a pipe non-blocking once it has used it, and so may a program that starts Owl.
    p.write('use-stdout.cjs', 'process.stdout;');
    expect(JSON.parse(piped('(sleep 1; cat)', '-r ./use-stdout.cjs').stdout).body).toBe(body);
    expect(piped('head -c 10')).toMatchObject({ stdout: '{"ok":true', stderr: '' });
  });

  it.runIf(fs.existsSync('/dev/full'))('exits 3 when its result cannot be written', async () => {
    const p = await project({ git: false });
    const stdio = ['ignore', fs.openSync('/dev/full', 'w'), 'ignore'];
    expect(
      spawnSync(process.execPath, [bin, 'task', 'list', '--json'], { cwd: p.root, env: p.env, stdio }).status,
    ).toBe(3);
  });

  it('exits 1 on a refusal, with a code, a message and a fix in either form', () => {
    const p = new Project(scratch());
    expect(p.owl('status')).toMatchObject({
      ok: false,
      exit: 1,
      error: { code: 'project_root_not_found', fix: 'owl init', details: {} },
    });
    expect(p.run(['status'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: `Error (project_root_not_found): There is no .owl/ in ${p.root} or above it.\nFix: owl init\n`,
    });
  });

  it('exits 3 on an I/O fault, and shows a stack only with OWL_DEBUG', () => {
    const p = new Project(scratch());
    p.write('file', '');
    expect(p.owl('init', '--root', 'file/app')).toMatchObject({ exit: 3, error: { code: 'io_error' } });
    expect(p.run(['init', '--root', 'file/app']).stderr).not.toMatch(/^\s+at /m);
    expect(p.run(['init', '--root', 'file/app'], { env: { OWL_DEBUG: '1' } }).stderr).toMatch(/^\s+at /m);
  });

  it('prints text for people without --json, with no escape codes even from an overlay', async () => {
    const p = await project({ git: false });
    const { task } = await p.api.createTask({ title: 'Limit requests' });
    p.write('.owl/overlays/brief.md', 'Be \x1b[31mbrief');
    expect(p.run(['status']).stdout).toMatch(/Limit requests[^]*brief +ready[^]*Run +owl step start/);
    expect(p.run(['task', 'list']).stdout).toBe(`*  ${task.id}  0/8  brief: ready  Limit requests\n`);
    expect(p.run(['log']).stdout).toMatch(/^1 .* tester {2}task.created {2}Limit requests\n$/);
    expect(p.run(['step', 'show']).stdout).toContain('Be [31mbrief');
    await p.artifact(task.id, 'brief', samples.brief.replace('## Goal', '## Aim').replace('draft', 'odd'));
    const { stderr, status } = p.run(['artifact', 'validate', 'brief']);
    expect(status).toBe(1);
    expect(stderr).toMatch(/brief\.md:2: [^]*line \d+: .*Goal.* Fix: /);
  });

  it("refuses a file's name in place of a body, and bytes that are not UTF-8, and keeps the artifact", async () => {
    const p = await project({ git: false, files: { 'draft.md': 'Text' } });
    const path = await p.artifact((await p.api.createTask({ title: 'A' })).task.id, 'brief');
    const write = (...args) => p.owl('artifact', 'write', 'brief', '--body', ...args).error;
    expect(write('draft.md')).toMatchObject({ code: 'invalid_arguments', fix: '--body - < draft.md' });
    expect(write('-', { input: Buffer.from([0xff, 0xfe, 0x41]) }).code).toBe('file_unreadable');
    expect(write('-').code).toBe('invalid_arguments');
    expect(fs.readFileSync(path, 'utf8')).toBe(samples.brief);
  });
});

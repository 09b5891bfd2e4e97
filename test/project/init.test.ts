import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { Project, project, refusal, scratch } from '../support/project.js';

function folderWith(files) {
  const p = new Project(scratch());
  for (const [path, text] of Object.entries(files)) p.write(path, text);
  return p;
}

describe('init', () => {
  it('installs a valid project, whose local state and index git ignores', async () => {
    const p = await project();
    const { artifact_types } = await p.api.validateConfig();
    expect(artifact_types).toEqual(
      expect.arrayContaining(['brief', 'design', 'plan', 'review', 'verification', 'decomposition']),
    );
    for (const path of ['.owl/overlays/commit_push.md', 'tasks/index.yaml', 'docs/.keep'])
      expect(p.exists(path)).toBe(true);
    await p.api.createTask({ title: 'A' });
    p.commitAll();
    expect(p.git('ls-files')).not.toMatch(/\.owl\/local|index\.yaml/);
    expect(() => p.git('grep', '--fixed-strings', p.root)).toThrow();
  });

  it('keeps what exists and restores what is missing, from a subfolder too', async () => {
    const p = await project({ files: { 'src/a.js': '', 'tasks/.gitignore': 'mine' } });
    p.write('.owl/workflows/feature/plan.context.md', 'Mine');
    fs.rmSync(p.path('.owl/artifacts/plan/artifact.yaml'));
    expect(await p.api.init({}, { cwd: p.path('src') })).toMatchObject({
      root: p.root,
      created: ['.owl/artifacts/plan/artifact.yaml'],
      updated: [],
    });
    expect(p.read('.owl/workflows/feature/plan.context.md')).toBe('Mine');
    expect(p.read('tasks/.gitignore')).toMatch(/^mine\n\/index.yaml\n/);
  });

  it('with force restores shipped files after a backup, and keeps settings, overlays, workflows and tasks', async () => {
    const p = await project({ git: false });
    await p.api.setConfig({ key: 'settings.language.communication', value: 'de' });
    const task = await p.task([{ id: 'a' }]);
    p.write('.owl/overlays/plan.md', 'Ours');
    const prompt = '.owl/workflows/feature/plan.context.md';
    const [shipped, config] = [p.read(prompt), p.read('.owl/config.yaml')];
    p.write(prompt, 'Mine');
    const { updated, backup } = await p.api.init({ force: true });
    expect(updated).toEqual([prompt]);
    expect(fs.readFileSync(join(backup, prompt), 'utf8')).toBe('Mine');
    expect([prompt, '.owl/config.yaml', '.owl/overlays/plan.md'].map((path) => p.read(path))).toEqual([
      shipped,
      config,
      'Ours',
    ]);
    expect(await p.steps(task)).toEqual({ a: 'ready' });
    expect((await p.api.validateWorkflow({ workflow: 'flow' })).valid).toBe(true);
  });

  it("does not take over a tasks/index.yaml of the project's own", async () => {
    const p = folderWith({ 'tasks/index.yaml': '- name: Deploy\n' });
    expect((await refusal(p.api.init())).message).toContain('would overwrite');
    expect(p.exists('.owl')).toBe(false);
  });

  const npm = (test, more = {}) => ({ 'package.json': JSON.stringify({ scripts: { test }, ...more }) });
  it.each([
    ['npm test', npm('vitest')],
    ['pnpm test', { ...npm('vitest'), 'pnpm-lock.yaml': '' }],
    ['yarn test', npm('jest', { packageManager: 'yarn@4.0.0' })],
    ['cargo test --workspace', { 'Cargo.toml': '[workspace]\n' }],
    ['go test ./...', { 'go.mod': '', 'package.json': '{ broken' }],
    ['uv run pytest', { 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }],
    ['pytest', { 'tests/test_a.py': '' }],
    ['make test', { Makefile: 'all:\r\ntest: all\r\n' }],
    [undefined, { Makefile: 'test := 1\n', ...npm('echo "Error: no test specified" && exit 1') }],
  ])('finds the test command %s', async (command, files) => {
    expect((await folderWith(files).api.init()).check.argv?.join(' ')).toBe(command);
  });
});

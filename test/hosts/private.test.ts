import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { Project, project, refusal, scratch } from '../support/project.js';
import { ALL, contents, json, lastCommit, repository } from './fixtures.js';

const status = (p) => p.git('status', '--porcelain', '--untracked-files=all');
const tracked = { '.mcp.json': '{}\n', '.claude/settings.json': '{}\n', 'docs/guide.md': 'Ours' };

describe('private mode', () => {
  it("changes no tracked file, shows git nothing, and leaves a task's commit only code", async () => {
    const p = repository(tracked);
    const { kept } = await p.api.init({ agent: ALL, private: true });
    expect(kept).toEqual([{ path: '.mcp.json', reason: 'git tracks it' }]);
    expect(json(p, '.claude/settings.local.json').hooks.SessionStart).toHaveLength(1);
    await p.api.setConfig({ key: 'settings.checks.test', value: 'git --version' });
    const { task } = await p.api.createTask({ title: 'A' });
    expect(status(p)).toBe('');
    expect((await p.drive(task.id, { work: { implement: () => p.write('a.js', 'a') } })).kind).toBe('done');
    expect([lastCommit(p), status(p)]).toEqual([['a.js'], '']);
    expect(p.exists(`.owl/docs/${task.id}/design.md`)).toBe(true);
    await p.api.upgrade();
    await p.api.uninstall();
    expect(status(p)).toBe('');
  });

  it('commits published documents only where the docs role is set outside .owl, and lets no task out', async () => {
    const p = repository();
    await p.api.init({ private: true });
    const set = (key, value) => p.api.setConfig({ key: `settings.${key}`, value });
    expect((await refusal(set('storage.roles.tasks', 'tasks'))).code).toBe('config_invalid');
    await set('storage.roles.docs', 'docs');
    await set('checks.test', 'git --version');
    const { task } = await p.api.createTask({ title: 'A' });
    await p.drive(task.id, { work: { implement: () => p.write('a.js', 'a') } });
    expect([lastCommit(p), status(p)]).toEqual([['a.js', `docs/${task.id}/design.md`], '']);
  });

  it('passes over a file that git would show, and uses one that it ignores', async () => {
    const p = repository({ '.gitignore': '!*.toml\n.cursor/\n' });
    p.write('.mcp.json', '{}');
    p.write('.cursor/mcp.json', '{}');
    await p.api.init({ agent: ALL, private: true });
    expect([status(p), p.read('.mcp.json')]).toEqual(['?? .mcp.json', '{}']);
    expect(json(p, '.cursor/mcp.json').mcpServers.owl).toBeDefined();
  });

  it('works in a subfolder of a linked worktree, and uninstalls without a trace', async () => {
    const main = repository({ 'web [1]/a.js': '' });
    const exclude = main.read('.git/info/exclude');
    const folder = `${scratch()}/linked`;
    main.git('worktree', 'add', '--quiet', folder);
    const p = new Project(`${folder}/web [1]`);
    await p.api.init({ private: true });
    expect(status(p)).toBe('');
    await p.api.uninstall();
    expect([contents(p.root), main.read('.git/info/exclude')]).toEqual([{ 'a.js': '' }, exclude]);
  });

  it('takes back an open installation that was never committed', async () => {
    const p = repository(tracked);
    await p.api.init();
    await p.api.init({ private: true });
    expect(status(p)).toBe('');
  });

  it('is refused outside git, and where Owl is committed or has tasks in the open', async () => {
    const why = async (p) => (await refusal(p.api.init({ private: true }))).message;
    const bare = new Project(scratch());
    expect(await why(bare)).toContain('not in git');
    expect(fs.readdirSync(bare.root)).toEqual([]);
    const p = await project();
    await p.api.createTask({ title: 'A' });
    expect(await why(p)).toContain('there are some');
    p.commitAll();
    expect(await why(p)).toContain('Git tracks');
  });
});

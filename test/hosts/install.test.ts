import { join } from 'node:path';
import fs from 'fs-extra';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { Project, refusal, scratch } from '../support/project.js';
import { ALL, COMMANDS, commitSteps, contents, json, lastCommit, repository, SKILLS } from './fixtures.js';

const layout = (folder) => [
  `${folder}/skills/_owl_conventions.md`,
  ...SKILLS.map((name) => `${folder}/skills/${name}/SKILL.md`),
  ...COMMANDS.map((name) => `${folder}/commands/${name}.md`),
];
const promptsIn = (paths) => paths.filter((path) => /\/(skills|commands)\//.test(path)).sort();

describe('init', () => {
  it.each([
    [[], ['claude'], layout('.claude')],
    [['--agent', 'opencode'], ['opencode'], layout('.opencode')],
    [
      ['--agent', 'both'],
      ['claude', 'opencode'],
      [...layout('.claude'), ...layout('.opencode')],
    ],
    [['--agent', 'none'], [], []],
  ])('with %j installs for %j', (flags, targets, paths) => {
    const p = new Project(scratch());
    expect(promptsIn(p.ok('init', ...flags).created)).toEqual(paths.sort());
    expect(p.ok('config', 'get', 'settings.agent_targets').value).toEqual(targets);
  });

  it('remembers its hosts, adds to them, and refuses one that it does not know', async () => {
    const p = new Project(scratch());
    expect((await refusal(p.api.init({ agent: ['codx'] }))).message).toContain('"codex"');
    expect(contents(p.root)).toEqual({});
    await p.api.init({ agent: ['gemini, Codex'] });
    expect(await p.api.init({ force: true })).toMatchObject({ agents: ['codex', 'gemini'], created: [], updated: [] });
    expect((await p.api.init({ agent: ['claude'] })).agents).toEqual(['claude', 'codex', 'gemini']);
  });

  it('writes files that each host can parse, with no absolute path and nothing that a host would run or attach', async () => {
    const p = repository();
    const { created } = await p.api.init({ agent: ALL });
    for (const path of created) {
      const text = p.read(path);
      expect(text, path).not.toContain(p.root);
      if (path.endsWith('.json')) JSON.parse(text);
      if (path.endsWith('.toml')) parseToml(text);
      if (!/\/(skills|commands|prompts)\//.test(path)) continue;
      expect(text, path).not.toMatch(/!`|[!@$]\{|\$\d|\s@\w/);
      for (const [, file] of text.matchAll(/`(\.[^`]+(?:SKILL|conventions)\.md)`/g))
        expect(p.exists(file.startsWith('..') ? join(path, '..', file) : file), `${path}: ${file}`).toBe(true);
      if (!path.endsWith('SKILL.md')) continue;
      const { name, description } = parse(text.split('---\n')[1]);
      expect(name).toBe(path.split('/').at(-2));
      expect(description.length).toBeLessThan(1024);
    }
    for (const name of SKILLS)
      expect(
        new Set(['.claude', '.agents', '.opencode'].map((at) => p.read(`${at}/skills/${name}/SKILL.md`))).size,
      ).toBe(1);
    expect(parseToml(p.read('.gemini/commands/owl-task-create.toml')).prompt).toContain('{{args}}');
    expect(json(p, '.mcp.json')).toEqual({ mcpServers: { owl: { command: 'owl', args: ['mcp'] } } });
    expect(json(p, '.claude/settings.json').permissions.ask).toContain('Bash(owl task release *--force*)');
    expect(json(p, 'opencode.json').permission.bash['owl approve *']).toBe('ask');
  });

  it('in a dry run gives the plan that it would apply, and changes nothing', async () => {
    const p = repository({ '.mcp.json': '{}' });
    const before = contents(p.root);
    const plan = await p.api.init({ agent: ALL, dry_run: true });
    expect(p.run(['init', '--dry-run']).stdout).toMatch(/^update +\.mcp\.json$/m);
    expect(contents(p.root)).toEqual(before);
    expect(await p.api.init({ agent: ALL })).toEqual({ ...plan, dry_run: false });
  });

  it.each([
    ['.claude/settings.json', '{\n  "a": 1\n  "b": 2\n}', 3],
    ['.codex/config.toml', 'a = 1\nb =\n', 2],
  ])('changes nothing if %s cannot be parsed', async (path, text, line) => {
    const p = repository({ [path]: text });
    const before = contents(p.root);
    expect(await refusal(p.api.init({ agent: ALL }))).toMatchObject({
      code: 'host_file_invalid',
      details: { file: path, line },
    });
    expect(contents(p.root)).toEqual(before);
  });

  it('follows links inside the project, and passes over those that lead out', async () => {
    const p = repository({ '.agents/skills/mine/SKILL.md': 'Mine', 'config/mcp.json': '{}\n', '.claude/x': '' });
    const outside = scratch();
    fs.symlinkSync('../.agents/skills', p.path('.claude/skills'));
    fs.symlinkSync('config/mcp.json', p.path('.mcp.json'));
    fs.symlinkSync(outside, p.path('.claude/commands'));
    p.commitAll();
    const { kept } = await p.api.init({ agent: ['claude', 'codex'] });
    expect(kept.map(({ path }) => path).sort()).toEqual(COMMANDS.map((name) => `.claude/commands/${name}.md`).sort());
    expect(contents(outside)).toEqual({});
    expect(json(p, 'config/mcp.json').mcpServers.owl).toBeDefined();
    await p.api.uninstall({ agent: ['claude'] });
    expect(p.exists('.agents/skills/owl-cli/SKILL.md')).toBe(true);
    await p.api.uninstall();
    expect(p.git('status', '--porcelain', '--ignored')).toBe('');
  });

  it('gives one installation when several run at once', async () => {
    const p = repository({ '.mcp.json': '{}\n' });
    const results = await Promise.all([1, 2, 3].map(() => p.start('init')));
    expect(results.filter(({ ok }) => !ok)).toEqual([]);
    await p.api.uninstall();
    expect(p.git('status', '--porcelain', '--ignored')).toBe('');
  });

  it('finishes a private folder whose ignore file was made and not yet written', async () => {
    const p = repository({});
    p.write('.owl/local/.gitignore', '');
    await p.api.init();
    expect(p.read('.owl/local/.gitignore')).toBe('*\n');
  });
});

describe('the global scope', () => {
  it('keeps skills and commands in the home folder until they are uninstalled from there', async () => {
    const p = repository();
    const { created } = await p.api.init({ agent: ['both'], scope: 'global' });
    expect(promptsIn(created)).toEqual([...layout('~/.claude'), ...layout('~/.config/opencode')].sort());
    expect(created).toContain('.claude/settings.json');
    expect(JSON.stringify([contents(p.home), contents(p.root)])).not.toContain(p.home);
    fs.rmSync(join(p.home, '.claude/commands/owl-cli.md'));
    expect((await p.api.upgrade()).created).toEqual(['~/.claude/commands/owl-cli.md']);
    await p.api.uninstall();
    expect((await p.api.footprint({ scope: 'global' })).total).toBe(44);
    await p.api.uninstall({ scope: 'global' });
    expect(contents(p.home)).toEqual({});
  });

  it('makes no project of the home folder', async () => {
    const p = repository();
    await p.api.init({ scope: 'global' }, { cwd: p.home });
    expect(fs.readdirSync(p.home).sort()).toEqual(['.claude', '.config']);
  });

  it("is named where its skills differ from a project's", async () => {
    const p = repository();
    fs.outputFileSync(join(p.home, '.claude/skills/owl-orchestrator/SKILL.md'), 'Old');
    expect((await p.api.init()).notes).toEqual([expect.stringContaining('~/.claude/skills')]);
  });
});

describe("a task's commit", () => {
  const settings = '.claude/settings.json';
  const edit = (p) => p.write(settings, p.read(settings).replace('"mine"', '"changed"'));
  async function finish(p) {
    const task = await p.task(commitSteps);
    await p.drive(task, { work: { build: () => p.write('a.js', 'a') } });
    return p.git('status', '--porcelain');
  }

  it('takes along what init wrote for the hosts, and leaves a clean tree', async () => {
    const p = repository({ [settings]: '{ "model": "mine" }\n' });
    await p.api.init();
    await p.api.init({ agent: ALL });
    expect(await finish(p)).toBe('');
    await p.api.uninstall({ agent: ['cursor'] });
    expect(await finish(p)).toBe('');
  });

  it.each(['before', 'after'])('leaves out a shared file that the user edited %s init', async (when) => {
    const p = repository({ [settings]: '{ "model": "mine" }\n' });
    if (when === 'before') edit(p);
    await p.api.init();
    if (when === 'after') edit(p);
    await p.api.upgrade();
    expect(await finish(p)).toBe(` M ${settings}`);
    expect(lastCommit(p)).toContain('.mcp.json');
  });
});

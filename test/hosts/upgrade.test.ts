import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';
import { age, ALL, contents, editManifest, json, repository } from './fixtures.js';

const skill = '.claude/skills/owl-cli/SKILL.md';
const prompt = '.owl/workflows/feature/plan.context.md';
const settings = '.claude/settings.json';
const replace = (p, path, from, to) => p.write(path, p.read(path).replace(from, to));
const paths = (list) => list.map(({ path }) => path).sort();

describe('upgrade', () => {
  it('replaces, adds and removes what an earlier Owl installed', async () => {
    const p = await project({ git: false });
    const now = contents(p.root);
    for (const path of [skill, prompt, '.claude/skills/owl-gone/SKILL.md']) age(p, path);
    fs.rmSync(p.path('.claude/commands/owl-cli.md'));
    replace(p, '.mcp.json', '"mcp"', '"serve"');
    editManifest(p, ({ shared }) => (shared['.mcp.json'].entries[0].value.args = ['serve']));
    expect(await p.api.upgrade()).toMatchObject({
      created: ['.claude/commands/owl-cli.md'],
      updated: [prompt, skill, '.mcp.json', '.owl/manifest.json'],
      removed: ['.claude/skills/owl-gone/SKILL.md'],
      kept: [],
    });
    expect({ ...contents(p.root), '.owl/local/installed.json': '' }).toEqual({
      ...now,
      '.owl/local/installed.json': '',
    });
  });

  it('keeps and reports what the user edited, and with force backs it up first', async () => {
    const p = await project({ git: false });
    const shipped = p.read(skill);
    p.write(skill, 'Mine');
    replace(p, settings, '"timeout": 10', '"timeout": 99');
    replace(p, settings, '"Bash(owl reject *)",', '');
    const mine = p.read(settings);
    const { kept, updated } = await p.api.upgrade();
    expect([paths(kept), updated]).toEqual([[settings, settings, skill], []]);
    expect(paths((await p.api.footprint()).files.filter(({ state }) => state === 'edited'))).toEqual([
      settings,
      skill,
      '.owl/config.yaml',
    ]);
    const { backup } = await p.api.upgrade({ force: true });
    expect([skill, settings].map((path) => fs.readFileSync(join(backup, path), 'utf8'))).toEqual(['Mine', mine]);
    expect(p.read(skill)).toBe(shipped);
    expect(json(p, settings).hooks.SessionStart).toMatchObject([{ hooks: [{ timeout: 10 }] }]);
    expect(json(p, settings).permissions.ask).toHaveLength(9);
  });

  it('keeps a prompt that is no longer shipped while an edited workflow may name it', async () => {
    const p = await project({ git: false });
    age(p, '.owl/workflows/feature/gone.context.md');
    replace(p, '.owl/workflows/feature/workflow.yaml', 'plan.context.md', 'gone.context.md');
    await p.api.upgrade();
    expect((await p.api.validateWorkflow({ workflow: 'feature' })).valid).toBe(true);
  });

  it('sees no edit in a checkout with other line endings', async () => {
    const p = repository();
    const { created } = await p.api.init({ agent: ALL });
    for (const path of created) replace(p, path, /\n/g, '\r\n');
    expect(await p.api.upgrade()).toMatchObject({ created: [], updated: [], kept: [] });
    await p.api.uninstall();
    expect(Object.keys(contents(p.root))).toEqual(['README.md']);
  });

  it("does not go back from a newer Owl's files, and refuses a damaged manifest", async () => {
    const p = await project({ git: false });
    editManifest(p, (manifest) => (manifest.version = '99.0.0'));
    expect((await refusal(p.api.upgrade())).code).toBe('format_too_new');
    p.write('.owl/manifest.json', '<<<<<<< HEAD');
    expect((await refusal(p.api.upgrade())).code).toBe('config_invalid');
    fs.rmSync(p.path('.owl/manifest.json'));
    expect((await p.api.init()).kept).toEqual([]);
  });
});

describe('uninstall', () => {
  it('leaves a project with no tasks as it was, to the byte', async () => {
    const p = repository({
      [settings]: '\uFEFF{\r\n\t// Ours\r\n\t"permissions": { "ask": ["Bash(rm *)"], "allow": [] }, // why\r\n}',
      '.mcp.json': '{"mcpServers":{"owl":{"command":"owl","args":["mcp"]}}}',
      'opencode.jsonc': '{\n    "permission": {},\n    "mcp": {\n        // none yet\n    }\n}\n',
      '.codex/config.toml': '# Ours\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # last',
      '.gemini/settings.json': '',
      '.vscode/mcp.json': '// nothing',
      'tasks/.gitignore': 'mine',
    });
    const before = contents(p.root);
    expect((await p.api.init({ agent: ALL })).kept).toEqual([]);
    expect(p.exists('opencode.json')).toBe(false);
    const installed = contents(p.root);
    const plan = await p.api.uninstall({ dry_run: true });
    expect(contents(p.root)).toEqual(installed);
    expect(await p.api.uninstall()).toEqual({ ...plan, dry_run: false });
    expect(contents(p.root)).toEqual(before);
  });

  it('leaves what was added or edited since, and tasks that work again after init', async () => {
    const p = await project();
    const { task } = await p.api.createTask({ title: 'A' });
    p.write('docs/guide.md', 'Ours');
    p.write('.owl/overlays/plan.md', 'Ours');
    p.write(skill, 'Mine');
    replace(p, settings, '"ask": [', '"ask": [\n      "Bash(rm *)",');
    const { kept } = await p.api.uninstall();
    expect(paths(kept)).toEqual([skill, '.owl/overlays/plan.md']);
    expect(json(p, settings)).toEqual({ permissions: { ask: ['Bash(rm *)'] } });
    expect(['.mcp.json', '.claude/commands', '.owl/workflows'].filter((path) => p.exists(path))).toEqual([]);
    const { backup } = await p.api.uninstall({ force: true });
    expect([p.exists(skill), fs.readFileSync(join(backup, skill), 'utf8')]).toEqual([false, 'Mine']);
    await p.api.init();
    expect([p.read('docs/guide.md'), p.read('.owl/overlays/plan.md')]).toEqual(['Ours', 'Ours']);
    expect((await p.api.next({ start: true })).action).toMatchObject({ task_id: task.id, step_id: 'brief' });
  });

  it('of one host leaves what another needs', async () => {
    const p = repository();
    await p.api.init({ agent: ['claude', 'copilot'] });
    await p.api.uninstall({ agent: ['claude'] });
    expect([p.exists('.claude'), p.exists('.mcp.json')]).toEqual([false, true]);
    expect(await p.api.upgrade()).toMatchObject({ agents: ['copilot'], created: [] });
  });

  it('removes nothing outside the project, whatever the manifest says', async () => {
    const p = await project();
    p.write('../outside.md', 'Theirs');
    editManifest(p, ({ files }) => Object.assign(files, { '../outside.md': 'x', '.git/HEAD': 'x' }));
    await p.api.uninstall({ force: true });
    expect([p.exists('../outside.md'), p.exists('.git/HEAD')]).toEqual([true, true]);
  });
});

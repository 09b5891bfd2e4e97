import { describe, expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';

const FILE = '.owl/config.yaml';
const plain = () => project({ git: false });
const set = (p, key, value) => p.api.setConfig({ key, value });

describe('config set', () => {
  it.each(['\n', '\r\n'])('keeps comments, order and the line ending %j', async (ending) => {
    const p = await plain();
    const text = (language, enabled) =>
      `# Ours\nsettings:\n  # Above\n  language:\n    communication: ${language} # why\n  workflows:\n    enabled: ${enabled} # all\n`.replaceAll(
        '\n',
        ending,
      );
    p.write(FILE, text('en', '[]'));
    await set(p, 'settings.language.communication', 'de');
    await set(p, 'settings.workflows.enabled', 'feature');
    expect(p.read(FILE)).toBe(text('de', '[feature]'));
  });

  it.each(['', '# Only a comment\n', 'settings:\n  checks:\n    # lint: [make]\n'])('fills in %j', async (text) => {
    const p = await plain();
    p.write(FILE, text);
    expect((await set(p, 'settings.checks.test', 'make test')).value).toEqual(['make', 'test']);
    expect(p.read(FILE)).toContain(/#.*/.exec(text)?.[0] ?? 'make');
  });

  it.each([
    ['settings.checks.test', '[uv, --python, 3.10, 0755]', ['uv', '--python', '3.10', '0755']],
    ['settings.concurrency.claim_ttl_seconds', '30', 30],
    ['project.title', '2024', '2024'],
    ['settings.workflows.enabled', 'feature, composite_feature', ['feature', 'composite_feature']],
    ['settings.checks.test', 'null', null],
  ])('reads %s = %s as the key needs it', async (key, value, expected) => {
    const p = await plain();
    await set(p, key, value);
    expect((await p.api.getConfig({ key })).value).toEqual(expected);
  });

  it.each([
    ['settings.langauge.docs', 'de', 'Did you mean "language"?'],
    ['workflow.default', 'featur', 'Did you mean "feature"?'],
    ['settings.checks.test', 'make && make test', 'without a shell'],
    ['settings.checks.test', '["make"', 'well-formed'],
    ['settings.checks.test.0', 'make', 'as a whole'],
    ['context_overlays.plan', 'missing.md', 'no file'],
    ['settings.storage.roles.docs', '../docs', 'leads out'],
    ['settings.storage.roles.docs', 'tasks', 'overlaps'],
    ['settings.storage.roles.index', 'README.md', 'would overwrite'],
    ['settings.storage.roles.local_state', 'src', 'hide them from git'],
    ['__proto__.a', '1', 'not a config key'],
  ])('refuses %s = %s, and changes nothing', async (key, value, message) => {
    const p = await project({ git: false, files: { 'README.md': 'Mine', 'src/a.js': '' } });
    const before = p.read(FILE);
    expect((await refusal(set(p, key, value))).message).toContain(message);
    expect(p.read(FILE)).toBe(before);
  });

  it('mends a config that is invalid', async () => {
    const p = await plain();
    p.write(FILE, 'settings:\n  storage:\n    backend: disk\n');
    expect((await refusal(p.api.showConfig())).message).toContain('config.yaml:3:');
    await set(p, 'settings.storage.backend', 'filesystem');
    expect((await p.api.validateConfig()).valid).toBe(true);
  });
});

describe('the config', () => {
  it.each([
    ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['CR', (text) => text.replaceAll('\n', '\r')],
  ])('reads the same with %s', async (_, resave) => {
    const p = await plain();
    const clean = await p.api.showConfig();
    p.write(FILE, resave(p.read(FILE)));
    expect(await p.api.showConfig()).toEqual(clean);
  });

  it('tells a mistyped key from an unset one', async () => {
    const p = await plain();
    expect((await p.api.getConfig({ key: 'settings.checks.lint' })).value).toBeNull();
    expect((await refusal(p.api.getConfig({ key: 'settings.cheks.test' }))).message).toContain('"checks"?');
  });

  it('is invalid with an overlay for a step that no workflow has', async () => {
    const p = await plain();
    p.write(FILE, 'context_overlays:\n  implemnt: [README.md]\n');
    expect((await refusal(p.api.validateConfig())).message).toMatch(/config.yaml:2: .*"implement"\?/);
  });

  it('lets artifacts and docs follow the communication language until they are set', async () => {
    const p = await plain();
    await set(p, 'settings.language.communication', 'de');
    await set(p, 'settings.language.docs', 'en');
    const { bundle } = await p.api.createTask({ title: 'A', start: true });
    expect(bundle.language).toEqual({ communication: 'de', artifacts: 'de', docs: 'en' });
  });

  it('filters the workflows of new tasks, and leaves running ones alone', async () => {
    const p = await plain();
    const { task } = await p.api.createTask({ title: 'A' });
    await set(p, 'settings.workflows.enabled', 'composite_feature');
    expect((await p.api.listWorkflows()).workflows).toMatchObject([{ id: 'composite_feature' }]);
    expect((await p.api.listWorkflows({ all: true })).workflows[0]).toMatchObject({ id: 'feature', enabled: false });
    expect((await refusal(p.api.createTask({ title: 'B' }))).code).toBe('workflow_disabled');
    expect((await p.api.startStep({ task: task.id })).step.status).toBe('running');
  });

  it('puts tasks, docs and the archive where the roles say, and will not hide a task', async () => {
    const p = await project();
    for (const [role, path] of Object.entries({ tasks: 'work items', docs: 'site/docs', archive: 'old' }))
      await set(p, `settings.storage.roles.${role}`, path);
    const { id } = (await p.api.createTask({ title: 'A' })).task;
    expect(p.exists(`work items/${id}/task.yaml`)).toBe(true);
    expect((await refusal(set(p, 'settings.storage.roles.tasks', 'tasks'))).message).toContain('would hide');
    await p.drive(id, { until: 'commit_push' });
    expect(p.exists(`site/docs/${id}/design.md`)).toBe(true);
    expect((await p.api.inspectTask({ task: id })).folder).toContain(p.path('old/'));
    expect(p.git('check-ignore', 'work items/index.yaml')).toBe('work items/index.yaml');
  });
});

describe('what is noted of parsed settings', () => {
  const language = (p) => p.ok('config', 'get', 'settings.language.communication').value;

  it('never outlasts an edit, and counts for nothing when it is broken or came with a copy of the project', async () => {
    const p = await project();
    p.ok('task', 'create', 'One');
    const note = '.owl/local/parsed/config.yaml.json';
    const noted = p.read(note);
    p.write('.owl/config.yaml', p.read('.owl/config.yaml').replace('communication: en', 'communication: de'));
    expect(language(p)).toBe('de');
    p.write('.owl/config.yaml', p.read('.owl/config.yaml').replace('communication: de', 'communication: en'));
    for (const text of [noted.replace('"communication":"en"', '"communication":"fr"'), noted.slice(0, 50), 'null']) {
      p.write(note, text);
      expect(language(p)).toBe('en');
    }
  });
});

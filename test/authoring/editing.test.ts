import { describe, expect, test } from 'vitest';
import { project, refusal } from '../support/project.js';

const FEATURE = '.owl/workflows/feature/workflow.yaml';

describe('editing through the CLI', () => {
  test('sets a value in a step that is named by its id, and keeps comments and the other lines', async () => {
    const app = await project();
    app.write(FEATURE, app.read(FEATURE).replace('  - id: plan\n', '  # We always plan.\n  - id: plan\n'));
    app.ok(
      'workflow',
      'edit',
      'feature',
      '--set',
      'steps.plan.gates=[{approve: Build this?}]',
      '--set',
      'steps.plan.title=Plan: issue #4',
    );
    const { definition } = await app.api.showWorkflow({ workflow: 'feature' });
    expect(definition.steps[2]).toMatchObject({ title: 'Plan: issue #4', gates: [{ approve: 'Build this?' }] });
    expect(app.read(FEATURE)).toContain('  # We always plan.\n  - id: plan\n');
    expect(app.read(FEATURE)).toContain('  brief: { type: brief }\n');
  });

  test('adds a step together with its prompt, and removes it again', async () => {
    const app = await project();
    const set = ['steps.lint={session_type: execution, requires: [implement], context_file: lint.md}'];
    expect((await refusal(app.api.editWorkflow({ workflow: 'feature', set }))).details.errors[0].code).toBe(
      'file_not_found',
    );
    await app.api.editWorkflow({ workflow: 'feature', set, file: 'lint.md', body: 'Run the linter.\n' });
    expect(app.run(['workflow', 'source', 'feature', '--file', 'lint.md']).stdout).toBe('Run the linter.\n');
    expect((await app.api.showWorkflow({ workflow: 'feature' })).steps.at(-1).id).toBe('lint');
    await app.api.editWorkflow({ workflow: 'feature', set: ['steps.lint=null'] });
    expect((await app.api.showWorkflow({ workflow: 'feature' })).steps.at(-1).id).toBe('commit_push');
  });

  test('writes nothing when the result is invalid, unprovable or outside the folder', async () => {
    const app = await project();
    const before = app.read(FEATURE);
    const codeOf = async (input) => (await refusal(app.api.editWorkflow({ workflow: 'feature', ...input }))).code;
    expect(await codeOf({ set: ['steps.plan.requires=[nothing]'] })).toBe('workflow_invalid');
    expect(await codeOf({ set: ['steps.implement.on_fail.max_attempts=unlimited'] })).toBe('workflow_invalid');
    expect(await codeOf({ file: '../../config.yaml', body: 'a: 1' })).toBe('path_outside_root');
    expect(await codeOf({ file: 'scenarios.yaml', body: 'scenarios: 3' })).toBe('scenarios_invalid');
    expect(app.read(FEATURE)).toBe(before);
  });

  test.each([
    ['never_published', ['steps.merge_docs.action=null']],
    ['artifact_may_not_exist', ["publishes=[{from: '{{task.id}}/design.md', to: design.md}]"]],
  ])('refuses a publish rule that validation would fault with %s', async (code, set) => {
    const app = await project({ git: false });
    const { details, fix } = await refusal(app.api.editWorkflow({ workflow: 'feature', set }));
    expect([details.errors[0].code, fix]).toEqual([code, expect.stringContaining('Nothing was written')]);
    expect((await app.api.validateWorkflow({ workflow: 'feature' })).valid).toBe(true);
  });

  test.each([
    ['newWorkflow', { id: 'mine' }],
    ['newArtifactType', { id: 'mine' }],
    ['editWorkflow', { workflow: 'feature' }],
    ['editWorkflow', { workflow: 'feature', file: 'scenarios.yaml' }],
    ['editArtifactType', { type: 'plan' }],
  ])('%s %j blames a line of the body, and no file', async (call, input) => {
    const app = await project({ git: false });
    const { message, fix } = await refusal(app.api[call]({ ...input, body: 'a: 1\na: 2\n' }));
    expect([message, fix]).toEqual([expect.stringMatching(/^<body>:2: /), 'Correct <body> at line 2.']);
  });

  test("changes an artifact type's rules and template", async () => {
    const app = await project();
    await app.api.editArtifactType({
      type: 'plan',
      set: ['validation.required_sections=[Goal, Rollback]'],
      file: 'templates/default.md',
      body: '## Goal\n## Rollback\n',
    });
    expect(await app.api.showArtifactType({ type: 'plan' })).toMatchObject({
      template: '## Goal\n## Rollback\n',
      validation: { required_sections: ['Goal', 'Rollback'] },
    });
    expect(
      (await refusal(app.api.editArtifactType({ type: 'plan', set: ['validation.required_patterns=["("]'] }))).code,
    ).toBe('artifact_type_invalid');
  });

  test.each([
    ['workflow', 'workflows/mine/workflow.yaml', 'WorkflowDefinition'],
    ['artifact-type', 'artifacts/mine/artifact.yaml', 'ArtifactTypeDefinition'],
  ])('the %s scaffold points an editor at a schema in the project', async (topic, path, title) => {
    const app = await project();
    app.ok(topic, 'new', 'mine');
    const [, schema] = /^# yaml-language-server: \$schema=(.*)/.exec(app.read(`.owl/${path}`));
    expect(JSON.parse(app.read(`.owl/${path}/../${schema}`)).title).toBe(title);
  });
});

describe('scenarios', () => {
  async function run(events, more = {}) {
    const app = await project();
    await app.api.editWorkflow({
      workflow: 'feature',
      file: 'scenarios.yaml',
      body: JSON.stringify({ scenarios: [{ name: 'Mine', events, ...more }] }, null, 1),
    });
    const result = app.owl('workflow', 'test', 'feature');
    expect(app.owl('task', 'list').total).toBe(0);
    return result;
  }

  test('list the transitions that they leave out', async () => {
    const { passed, uncovered } = await run([{ complete: 'brief' }, { approve: 'brief' }], {
      expect: { design: 'ready' },
    });
    expect(passed).toBe(1);
    expect(uncovered).toContain('brief: reject -> sent back');
    expect(uncovered).not.toContain('brief: approve -> done');
  });

  test.each([
    [[{ complete: 'brief', expect: { brief: 'done' } }], 'Step brief is awaiting_approval, not done.'],
    [[{ complete: 'plan' }], 'refused with step_not_ready'],
    [[{ complete: 'brief', refused: 'gate_failed' }], 'was taken'],
    [[{ complete: 'breif' }], 'Did you mean "brief"?'],
    [[{ complete: 'brief', failing: 'test' }], 'no command gate "test"'],
  ])('fail at the line of the event: %j', async (events, message) => {
    const { exit, error } = await run(events);
    expect([exit, error.code]).toEqual([1, 'scenario_failed']);
    expect(error.message).toContain(message);
    expect(error.details.errors[0].line).toBeGreaterThan(5);
  });
});

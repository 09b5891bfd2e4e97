import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { table } from '../../src/commands/table.js';
import { RUBY_COMMANDS } from '../../src/operations/import/prompts.js';
import { refusal } from '../support/project.js';
import { config, notesOn, rubyProject, workflows } from './ruby-project.js';

const workflowIn = (project, id) => parse(project.read(`.owl/workflows/${id}/workflow.yaml`));
const stepsIn = (project, id) => Object.fromEntries(workflowIn(project, id).steps.map((step) => [step.id, step]));

test('Settings are carried over with their comments, and the result is a valid project', async () => {
  const settings = '  verification: { command: bundle exec rspec }\ncontext_overlays:\n  implement: README.md\n';
  const project = rubyProject({ git: false, files: { '.owl/config.yaml': config(settings) } });
  const report = await project.import();
  expect(report.left_out).toEqual([]);
  const converted = project.read('.owl/config.yaml');
  expect(converted).toMatch(/# Our own remark\.[^]*# We talk in German\./);
  expect(parse(converted)).toMatchObject({
    project: { id: 'shop', title: 'The shop' },
    settings: {
      language: { communication: 'de', docs: 'en' },
      checks: { test: ['bundle', 'exec', 'rspec'] },
      agent_targets: ['claude', 'opencode'],
      'x-ui': { auto_render_tree: true },
    },
    context_overlays: { implement: ['README.md'] },
  });
  expect(notesOn(report, '.owl/config.yaml')).toMatch(/no specs role[^]*: ui\./);
  expect((await project.api.validateConfig()).workflows).toEqual(Object.keys(workflows));
  for (const workflow of report.workflows) expect((await project.api.validateWorkflow({ workflow })).valid).toBe(true);
  expect((await project.api.init()).check.argv).toEqual(['bundle', 'exec', 'rspec']);
});

test.each(['make && make test', 'CI=1 rake', 'rspec spec/*_spec.rb', 'exit 1', 'echo "a b"'])(
  'The verification command %s keeps its shell',
  async (command) => {
    const files = { '.owl/config.yaml': config(`  verification: ${JSON.stringify({ command })}\n`) };
    const project = rubyProject({ git: false, files });
    await project.import();
    expect((await project.api.getConfig({ key: 'settings.checks.test' })).value).toEqual(['sh', '-c', command]);
  },
);

test('The active profile says where tasks are, and a role outside the project stops the import', async () => {
  const profile = (path) =>
    config()
      .replace('active_profile: default', 'active_profile: mine')
      .replace('  profiles:\n', `  profiles:\n    mine:\n      roles:\n        tasks: { path: "${path}" }\n`);
  const project = rubyProject({ git: false, files: { '.owl/config.yaml': profile('{{env.VAULT}}/tasks') } });
  const stray = project.rubyTask('TASK-0001', { upTo: 'brief' });
  project.write('work/shop/TASK-0001/task.yaml', project.read(`${stray}/task.yaml`));
  const before = project.files();
  expect(await refusal(project.import())).toMatchObject({
    code: 'import_failed',
    message: expect.stringMatching(/VAULT/),
  });
  expect(project.files()).toEqual(before);

  project.write('.owl/config.yaml', profile('{{ project.root }}/work/{{project.id}}'));
  await project.import();
  expect(project.exists('work/shop/TASK-0001/events.jsonl')).toBe(true);
  expect(project.files()['tasks/TASK-0001/task.yaml']).toBe(before['tasks/TASK-0001/task.yaml']);
});

test('Flags and well-known steps become gates and actions, and comments stay', async () => {
  const project = rubyProject({ git: false });
  await project.import();
  expect(stepsIn(project, 'feature')).toMatchObject({
    design: { optional: true },
    plan: { 'x-uses_if_present': ['design'] },
    review_code: { gates: [{ check: 'test', timeout: 77 }] },
    merge_docs: { action: 'publish', requires: ['review_code', 'design'] },
    archive: { action: 'archive', requires: ['merge_docs'] },
    commit_push: { action: 'commit' },
  });
  expect(stepsIn(project, 'composite_feature').archive.requires_children).toBe(true);
  expect(project.read('.owl/workflows/feature/workflow.yaml')).toMatch(/# First find out[^]*warn # Noisy otherwise/);
  const { bundle } = await project.api.createTask({ title: 'New', start: true });
  expect(bundle.context).toBe('Ask what is wanted.');
});

test('A plan is approved on its own step, whether the workflow or the config asked for it', async () => {
  const gated = workflows.feature.replace('drift_policy: warn', 'gate: plan_approved');
  const files = { '.owl/config.yaml': config('  plan_approval:\n    required: yes\n') };
  for (const project of [rubyProject({ git: false, flows: { feature: gated } }), rubyProject({ git: false, files })]) {
    await project.import();
    const { plan, implement } = stepsIn(project, 'feature');
    expect(plan.gates).toEqual([{ approve: expect.any(String) }]);
    expect(implement.gates).toBeUndefined();
  }
});

test('A workflow in the forms of 0.1, with anchors and artifacts that are not one file, is converted', async () => {
  const early = `id: other_name
kind: feature
version: 1
artifacts:
  design: { type: design, optional: yes, multiple: false }
  specs: { type: plan, multiple: true, storage: { role: tasks, path: "{{task.id}}/specs/**/*.md" } }
publishes:
  - { from: "{{task.id}}/design.md", to: "design/{{task.id}}.md" }
  - { from: "{{task.id}}/specs/a.md", to: a.md }
steps:
  - &common { id: design, skill: owl-step-run, creates: [design, specs], context_file: gone.md }
  - { <<: *common, id: aside, creates: [plan] }
  - { id: extra, when: { artifact: plan, matches: risky } }
  - { id: publish }
  - { id: archive, requires: [publish] }
`;
  const project = rubyProject({ git: false, flows: { early } });
  const report = await project.import();
  expect(report.left_out).toEqual([]);
  expect(workflowIn(project, 'early')).toEqual({
    id: 'early',
    kind: 'task',
    'x-version': 1,
    artifacts: { design: { type: 'design', optional: true }, plan: { type: 'plan' } },
    publishes: [{ from: '{{task.id}}/design.md', to: 'design/{{task.id}}.md', optional: true }],
    steps: [
      { id: 'design', session_type: 'discussion', creates: ['design'], optional: true },
      { id: 'aside', session_type: 'execution', creates: ['plan'] },
      { id: 'extra', session_type: 'execution', requires: ['aside'], when: { artifact: 'plan', matches: 'risky' } },
      { id: 'publish', session_type: 'execution', requires: ['design'], action: 'publish' },
      { id: 'archive', session_type: 'execution', requires: ['publish', 'extra'], action: 'archive' },
    ],
  });
  expect(notesOn(report, '.owl/workflows/early/workflow.yaml')).toMatch(
    /specs is not one file[^]*gone\.md[^]*specs\/a\.md/,
  );
});

test('Publish rules that no step would follow are set aside, so that the workflow is valid', async () => {
  const idle = `id: idle
artifacts: { design: { type: design } }
publishes: [{ from: "{{task.id}}/design.md", to: design.md }]
steps: [{ id: write, creates: [design] }]
`;
  const project = rubyProject({ git: false, flows: { idle } });
  expect((await project.import()).left_out).toEqual([]);
  expect(workflowIn(project, 'idle')['x-publishes']).toHaveLength(1);
  expect((await project.api.validateWorkflow({ workflow: 'idle' })).valid).toBe(true);
});

test('A broken workflow is left with its tasks, and both come in once it is mended', async () => {
  const project = rubyProject({ git: false });
  project.rubyTask('TASK-0001', { workflow: 'quick', upTo: 'implement' });
  project.rubyTask('TASK-0002', { upTo: 'plan' });
  const broken = workflows.quick.replace('[implement]', '[nothing]');
  project.write('.owl/workflows/quick/workflow.yaml', broken);
  const first = await project.import();
  expect(first.left_out.map(({ path }) => path)).toEqual(['.owl/workflows/quick/workflow.yaml', 'tasks/TASK-0001']);
  expect(first.tasks.map(({ id }) => id)).toEqual(['TASK-0002']);
  expect(project.read('.owl/workflows/quick/workflow.yaml')).toBe(broken);
  expect((await project.import()).changed).toBe(false);

  project.write('.owl/workflows/quick/workflow.yaml', workflows.quick);
  expect(await project.import()).toMatchObject({ workflows: ['quick'], tasks: [{ id: 'TASK-0001' }], left_out: [] });
  expect(stepsIn(project, 'quick').implement.gates).toEqual([{ check: 'test', timeout: 77 }]);
  expect(project.read('.owl/workflows.yaml')).not.toMatch(/x-/);
});

test('Instructions that name a command of Ruby Owl are reported, with what would replace them', async () => {
  const files = {
    '.owl/overlays/plan.md': 'Then `owl plan approve ID`, and `owl task ready-steps`.\n',
    '.claude/skills/owl-cli/SKILL.md': 'Take `bin/owl git lock`.\n',
  };
  const report = await rubyProject({ git: false, files }).import({ dry_run: true });
  expect(notesOn(report, '.owl/overlays/plan.md')).toMatch(/: owl plan approve \(now owl approve\)\.$/);
  expect(notesOn(report, '.claude/skills/owl-cli/SKILL.md')).toMatch(/owl git lock/);
  expect(notesOn(report, '.owl/workflows/feature/workflow.yaml')).toMatch(/owl spec/);
  expect(notesOn(report, 'skills')).toMatch(/owl upgrade --force/);
  expect(notesOn(report, '.owl')).toMatch(/owl upgrade --force.*workflows\/feature/);
});

test("No command that is reported as Ruby Owl's exists here, and each that is offered in its place does", () => {
  const names = [...table.keys()];
  for (const [old, now] of Object.entries(RUBY_COMMANDS)) {
    expect(names.filter((name) => `${name} `.startsWith(`${old} `))).toEqual([]);
    if (now) expect(names).toContain(now.replace(/^owl | --.*/g, ''));
  }
});

test('The commands that the report offers replace what it says, and an imported task goes on', async () => {
  const skill = '.claude/skills/owl-orchestrator/SKILL.md';
  const project = rubyProject({ files: { [skill]: 'Run owl instructions.\n' } });
  project.rubyTask('TASK-0001', { upTo: 'implement' });
  expect(project.owl('upgrade').error.code).toBe('import_required');
  await project.import();
  const converted = project.read('.owl/workflows/feature/workflow.yaml');
  project.ok('upgrade');
  expect(project.read('.owl/workflows/feature/workflow.yaml')).toBe(converted);
  project.ok('upgrade', '--force');
  expect(project.read(skill)).not.toMatch(/owl instructions/);
  expect(project.read('.owl/workflows/feature/workflow.yaml')).not.toBe(converted);
  expect((await project.drive('TASK-0001')).kind).toBe('done');
});

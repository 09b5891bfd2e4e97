import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { project, refusal, scratch } from '../support/project.js';

const plain = () => project({ git: false });
const FEATURE = '.owl/workflows/feature/workflow.yaml';

describe('workflow new', () => {
  it.each([{ from: 'feature' }, { kind: 'task' }, { kind: 'composite_task' }])(
    'with %j gives a workflow that validates and runs',
    async (input) => {
      const p = await plain();
      await p.api.newWorkflow({ id: 'mine', ...input });
      fs.removeSync(p.path('.owl/workflows/feature'));
      expect((await p.api.validateWorkflow({ workflow: 'mine' })).valid).toBe(true);
      expect((await p.api.showWorkflow({ workflow: 'mine' })).definition.id).toBe('mine');
      expect((await p.api.createTask({ title: 'A', workflow: 'mine', start: true })).bundle.context).not.toBe('');
    },
  );

  it('writes nothing for a bad body, and replaces only with force', async () => {
    const p = await plain();
    const error = await refusal(p.workflow([{ id: 'a', requirez: [] }]));
    expect(error).toMatchObject({ code: 'workflow_invalid', details: { errors: [{ code: 'unknown_key', line: 5 }] } });
    expect(p.exists('.owl/workflows/flow')).toBe(false);
    expect((await refusal(p.api.newWorkflow({ id: 'feature' }))).code).toBe('already_exists');
    const otherKind = p.api.newWorkflow({ id: 'a', from: 'feature', kind: 'composite_task' });
    expect((await refusal(otherKind)).code).toBe('invalid_arguments');
    expect((await p.api.newWorkflow({ id: 'feature', force: true })).replaced).toBe(true);
  });
});

describe('artifact-type new', () => {
  const body = 'id: note\ndefault_template: t.md\nvalidation: { required_sections: [Why] }\n';
  it.each([{}, { from: 'plan' }, { body }])('with %j gives a type with a template', async (input) => {
    const p = await plain();
    await p.api.newArtifactType({ id: 'note', ...input });
    expect((await p.api.validateArtifactType({ type: 'note' })).valid).toBe(true);
    expect((await p.api.listArtifactTypes()).artifact_types.at(-1).id).toBe('note');
    expect((await p.api.showArtifactType({ type: 'note' })).template).toMatch(/^## /);
  });

  it('refuses a pattern that does not compile', async () => {
    const p = await plain();
    const bad = p.api.newArtifactType({ id: 'note', body: 'id: note\nvalidation:\n  required_patterns: ["("]\n' });
    expect(await refusal(bad)).toMatchObject({ code: 'artifact_type_invalid', details: { errors: [{ line: 3 }] } });
  });
});

describe('a path that leads out', () => {
  const step = { id: 'a', creates: ['plan'], action: 'publish' };
  const artifacts = { plan: { type: 'plan' } };
  describe.each(['../out', 'link'])('by %s is refused', (way) => {
    it.each([
      [
        'a publish rule',
        (p) => p.task([step], { artifacts, publishes: [{ from: '{{task.id}}/plan.md', to: `${way}/a.md` }] }),
      ],
      [
        'an artifact path',
        (p) => p.task([step], { artifacts: { plan: { type: 'plan', storage: { path: `${way}/a.md` } } } }),
      ],
      ['a prompt path', (p) => p.task([{ id: 'a', context_file: `${way}/a.md` }])],
      [
        'a template path',
        (p) => p.api.newArtifactType({ id: 'flow', body: `id: flow\ndefault_template: ${way}/b.md` }),
      ],
      ["a workflow's id", (p) => p.api.newWorkflow({ id: way })],
      ["an artifact type's id", (p) => p.api.newArtifactType({ id: way })],
    ])('in %s', async (_, attempt) => {
      const [p, outside] = [await plain(), scratch()];
      fs.writeFileSync(`${outside}/a.md`, 'Secret');
      for (const folder of [
        'docs',
        'tasks',
        '.owl/workflows',
        '.owl/workflows/flow',
        '.owl/artifacts',
        '.owl/artifacts/flow',
      ])
        fs.ensureSymlinkSync(outside, p.path(folder, 'link'));
      expect((await refusal(attempt(p))).code).toBe('path_outside_root');
      expect(fs.readdirSync(outside)).toEqual(['a.md']);
    });
  });

  it("is refused as a task's id", async () => {
    expect((await refusal((await plain()).api.status({ task: '../x' }))).code).toBe('path_outside_root');
  });
});

describe('a task in flight', () => {
  it.each([
    ['edited', (p) => p.write(FEATURE, 'id: feature\nsteps: [{ id: only, session_type: execution }]\n')],
    ['broken', (p) => p.write(FEATURE, 'steps: [')],
    ['saved as UTF-16', (p) => p.write(FEATURE, Buffer.from(`\uFEFF${p.read(FEATURE)}`, 'utf16le'))],
    ['given a prompt outside', (p) => p.write(FEATURE, p.read(FEATURE).replace('plan.context', '../../../README'))],
    ['deleted', (p) => ['workflows', 'workflows.yaml', 'artifacts'].map((name) => fs.removeSync(p.path('.owl', name)))],
  ])('runs to its end when its workflow is %s', async (_, disturb) => {
    const p = await plain();
    const task = (await p.api.createTask({ title: 'A' })).task.id;
    const before = await p.api.showStep({ step: 'plan' });
    disturb(p);
    // Another process has nothing of the workflow in memory.
    expect(p.ok('step', 'show', 'plan')).toMatchObject(JSON.parse(JSON.stringify(before)));
    expect((await p.drive(task)).kind).toBe('done');
  });

  it('keeps its artifact rules and reads prompts live, while a new task takes the new rules', async () => {
    const p = await plain();
    const old = (await p.api.createTask({ title: 'A' })).task.id;
    const type = '.owl/artifacts/brief/artifact.yaml';
    p.write(type, p.read(type).replace('[Problem,', '[Budget, Problem,'));
    p.write('.owl/workflows/feature/brief.feature.context.md', 'New prompt');
    const recent = (await p.api.createTask({ title: 'B' })).task.id;
    for (const task of [old, recent]) await p.artifact(task, 'brief');
    expect((await p.api.showStep({ task: old })).bundle.context).toBe('New prompt');
    expect((await p.api.validateArtifact({ task: old })).valid).toBe(true);
    expect((await refusal(p.api.validateArtifact({ task: recent }))).message).toContain('Budget');
  });
});

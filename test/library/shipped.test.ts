import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { project, refusal, repositoryRoot } from '../support/project.js';

const shipped = readdirSync(join(repositoryRoot, 'machines')).sort();
const enabled = async (app) => (await app.api.listWorkflows()).workflows.map(({ id }) => id);

test('two workflows are enabled at first, and --all says when to use each of the others', async () => {
  const app = await project();
  expect(await enabled(app)).toEqual(['feature', 'composite_feature']);
  const { workflows } = await app.api.listWorkflows({ all: true });
  expect(workflows.map(({ id }) => id).sort()).toEqual(shipped);
  for (const { id, use_when } of workflows) expect(use_when, id).toMatch(/\.$/);
  expect(app.run(['workflow', 'list', '--all']).stdout).toMatch(/^bugfix +not installed +Something/m);
});

test('the page for choosing a workflow has a row for each', () => {
  const page = fs.readFileSync(join(repositoryRoot, 'docs/getting-started.md'), 'utf8');
  expect(shipped.filter((id) => !page.includes(`| \`${id}\` |`))).toEqual([]);
});

test('creating a task on a workflow that is not installed says how to add it', async () => {
  const app = await project();
  const error = await refusal(app.api.createTask({ title: 'A', workflow: 'tdd' }));
  expect(error.toJSON()).toMatchObject({ code: 'unknown_workflow', fix: 'owl workflow add tdd' });
});

describe('workflow add', () => {
  test("brings the children's workflows, and changes nothing the second time", async () => {
    const app = await project();
    expect(app.ok('workflow', 'add', 'roadmap').created).toContain('.owl/artifacts/story_plan/artifact.yaml');
    expect(await enabled(app)).toEqual(['feature', 'composite_feature', 'roadmap', 'story']);
    expect(await app.api.addWorkflow({ workflow: 'roadmap' })).toMatchObject({ created: [], updated: [], kept: [] });
  });

  test('enables a workflow that the config or the registry had switched off', async () => {
    const app = await project();
    await app.api.setConfig({ key: 'settings.workflows.enabled', value: '["feature"]' });
    const registry = app.read('.owl/workflows.yaml');
    app.write('.owl/workflows.yaml', registry.replace('  feature:\n', '  feature:\n    enabled: false\n'));
    expect(await enabled(app)).toEqual([]);
    await app.api.addWorkflow({ workflow: 'migration' });
    expect(await enabled(app)).toEqual(['feature', 'migration', 'quick']);
  });

  test("keeps an edited prompt and the user's own workflow of the same name, and restores a missing file", async () => {
    const app = await project();
    await app.workflow([{ id: 'mine' }], { id: 'story' });
    const own = app.read('.owl/workflows/story/workflow.yaml');
    await app.api.addWorkflow({ workflow: 'roadmap' });
    app.write('.owl/workflows/roadmap/charter.context.md', 'Mine.\n');
    fs.removeSync(app.path('.owl/workflows/roadmap/phases.context.md'));
    const { created, kept } = await app.api.addWorkflow({ workflow: 'roadmap' });
    expect(created).toEqual(['.owl/workflows/roadmap/phases.context.md']);
    expect(kept).toHaveLength(2);
    await app.api.upgrade({ force: true });
    expect(app.read('.owl/workflows/story/workflow.yaml')).toBe(own);
  });

  test('is recorded, so that an upgrade keeps it and an uninstall removes it', async () => {
    const app = await project();
    const { created } = await app.api.addWorkflow({ workflow: 'tdd' });
    expect(await app.api.upgrade()).toMatchObject({ created: [], removed: [], kept: [] });
    expect((await app.api.footprint()).files.map(({ path }) => path)).toEqual(expect.arrayContaining(created));
    await app.api.uninstall();
    expect(created.filter((path) => app.exists(path))).toEqual([]);
  });

  test('writes nothing in a dry run, for an unknown id, or when a registry is damaged', async () => {
    const app = await project();
    app.commitAll();
    expect((await app.api.addWorkflow({ workflow: 'tdd', dry_run: true })).created).not.toEqual([]);
    expect((await refusal(app.api.addWorkflow({ workflow: 'bugfx' }))).message).toContain('bugfix');
    app.write('.owl/artifacts.yaml', 'artifacts: [');
    expect((await refusal(app.api.addWorkflow({ workflow: 'tdd' }))).code).toBe('config_invalid');
    expect(app.git('status', '--porcelain')).toBe(' M .owl/artifacts.yaml');
  });
});

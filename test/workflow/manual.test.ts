import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { project, repositoryRoot } from '../support/project.js';

const page = fs.readFileSync(join(repositoryRoot, 'docs/workflows.md'), 'utf8');
const [workflow, , scenarios] = [...page.matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) => text);

it("runs the manual's example workflow to its published design", async () => {
  const p = await project();
  await p.api.newWorkflow({ id: 'small_change', body: workflow });
  const { task } = await p.api.createTask({ title: 'Use UTC', workflow: 'small_change', input: ['size=large'] });
  expect((await p.drive(task.id)).kind).toBe('done');
  expect(p.exists('docs/decisions/use-utc.md')).toBe(true);
});

it("passes the manual's example scenario", async () => {
  const p = await project();
  p.write('.owl/workflows/feature/scenarios.yaml', scenarios);
  expect(p.owl('workflow', 'test', 'feature')).toMatchObject({ ok: true });
});

import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { project, repositoryRoot } from '../support/project.js';

const example = (page) => /```yaml\n([^]*?)```/.exec(fs.readFileSync(join(repositoryRoot, 'docs', page), 'utf8'))[1];

it("runs the manual's example workflow to its published design", async () => {
  const p = await project();
  await p.api.newWorkflow({ id: 'small_change', body: example('workflows.md') });
  const { task } = await p.api.createTask({ title: 'Use UTC', workflow: 'small_change', input: ['size=large'] });
  expect((await p.drive(task.id)).kind).toBe('done');
  expect(p.exists('docs/decisions/use-utc.md')).toBe(true);
});

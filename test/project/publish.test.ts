import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { project, refusal, scratch } from '../support/project.js';
import { samples } from '../support/samples.js';

/** A task that is to publish its design and its plan. Its first step is done, unless `written` is null. */
async function publisher({ files, written = ['design', 'plan'], optional = false } = {}) {
  const p = await project({ git: false, files });
  const workflow = await p.workflow(
    [
      { id: 'write', creates: ['design', 'plan'], optional: true },
      { id: 'publish', action: 'publish' },
    ],
    {
      artifacts: { design: { type: 'design' }, plan: { type: 'plan', optional: true } },
      publishes: [
        { from: '{{task.id}}/design.md', to: 'design.md', optional: true },
        { from: '{{task.id}}/plan.md', to: 'plans/{{task.slug}}.md', optional: true },
      ],
    },
  );
  // Only an edit by hand makes a rule insist on an artifact that may be missing.
  const file = '.owl/workflows/flow/workflow.yaml';
  if (!optional) p.write(file, p.read(file).replaceAll('.md\n    optional: true', '.md'));
  const task = (await p.api.createTask({ title: 'A task', workflow })).task.id;
  for (const key of written ?? []) await p.artifact(task, key);
  if (written) await p.api.completeStep({ step: 'write' });
  return { p, task };
}

const actions = ({ results }) => results.map(({ action }) => action);

describe('publishing', () => {
  it('does what its dry run said, and the dry run changes nothing', async () => {
    const { p, task } = await publisher({ files: { 'docs/design.md': 'Old\n' } });
    const planned = await p.api.publish({ dry_run: true });
    expect(actions(planned)).toEqual(['replaced', 'created']);
    expect([p.read('docs/design.md'), p.exists('docs/plans')]).toEqual(['Old\n', false]);
    expect((await p.steps(task)).publish).toBe('ready');
    p.write('docs/design.md', 'Old\r\n');
    expect((await p.api.publish()).results).toEqual(planned.results);
    expect([p.read('docs/design.md'), p.read('docs/plans/a-task.md')]).toEqual([samples.design, samples.plan]);
  });

  it.each([
    ['edited', { 'docs/plans/a-task.md': 'Old' }],
    ['created', {}],
  ])('publishes nothing if someone %s a document since the task began', async (_, files) => {
    const { p } = await publisher({ files });
    p.write('docs/plans/a-task.md', 'Theirs');
    expect((await refusal(p.api.publish({ dry_run: true }))).code).toBe('publish_conflict');
    expect((await refusal(p.api.publish())).code).toBe('publish_conflict');
    expect([p.exists('docs/design.md'), p.read('docs/plans/a-task.md')]).toEqual([false, 'Theirs']);
    fs.rmSync(p.path('docs/plans/a-task.md'));
    expect(actions(await p.api.publish())).toEqual(['created', 'created']);
  });

  it.each([
    ['a file is in the way of a folder', (p) => p.write('docs/plans', ''), 'publish_conflict'],
    ['a folder is in the way of a file', (p) => p.write('docs/plans/a-task.md/b', ''), 'publish_conflict'],
    ['a link leads out', (p) => fs.symlinkSync(scratch(), p.path('docs/plans')), 'path_outside_root'],
  ])('publishes nothing if %s', async (_, obstruct, code) => {
    const { p, task } = await publisher({ files: { 'docs/design.md': 'Old' } });
    obstruct(p);
    expect((await refusal(p.api.publish())).code).toBe(code);
    expect(p.read('docs/design.md')).toBe('Old');
    expect((await p.steps(task)).publish).not.toBe('done');
  });

  it('may replace what the task itself published', async () => {
    const { p, task } = await publisher();
    await p.api.publish();
    await p.api.reopenStep({ step: 'write', reason: 'More' });
    await p.artifact(task, 'plan', `${samples.plan}More.\n`);
    await p.api.completeStep({ step: 'write' });
    expect(actions(await p.api.publish())).toEqual(['unchanged', 'replaced']);
  });

  it('passes over an unwritten artifact only if its rule is optional', async () => {
    const lenient = await publisher({ written: ['design'], optional: true });
    expect(actions(await lenient.p.api.publish())).toEqual(['created', 'skipped_missing_source']);
    const { p } = await publisher({ written: ['design'] });
    expect((await refusal(p.api.publish())).code).toBe('artifact_missing');
    expect(p.exists('docs/design.md')).toBe(false);
  });

  it("waits for earlier steps, and leaves out a skipped step's draft", async () => {
    const { p, task } = await publisher({ written: null });
    await p.artifact(task, 'design');
    expect((await refusal(p.api.publish())).code).toBe('workflow_incomplete');
    await p.api.skipStep({ step: 'write', reason: 'Not needed' });
    expect(actions(await p.api.publish())).toEqual(['skipped_step_not_done', 'skipped_missing_source']);
    expect(p.exists('docs/design.md')).toBe(false);
  });
});

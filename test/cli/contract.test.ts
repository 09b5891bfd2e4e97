// What scripts and agents that were written for Ruby Owl rely on.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { validate } from '../../src/generated/step_invocation-validator.js';
import { node, project, repositoryRoot } from '../support/project.js';

it('gives bundles that fit their schema, at a start, after a failure, and for a judge', async () => {
  const p = await project({ files: { 'docs/ai/brief.md': 'Be short.\n' } });
  const bundles = [(await p.api.createTask({ title: 'A', start: true })).bundle, (await p.api.showStep()).bundle];
  const gates = [{ run: node('fs.statSync("mended")') }, { judge: 'It is clear.' }];
  await p.task([{ id: 'work', writes: ['mended'], gates }]);
  await expect(p.api.completeStep({ step: 'work' })).rejects.toMatchObject({ code: 'gate_failed' });
  bundles.push((await p.api.showStep()).bundle);
  p.write('mended', '');
  await p.api.completeStep({ step: 'work' });
  bundles.push((await p.api.showStep()).bundle);

  expect(bundles).toMatchObject([
    { overlays: [{ warning: null }] },
    {},
    { last_failure: {} },
    { criteria: 'It is clear.' },
  ]);
  for (const bundle of bundles) expect(validate(JSON.parse(JSON.stringify(bundle))) || validate.errors).toBe(true);
  expect(validate({ ...bundles[0], outputs: undefined })).toBe(false);
});

it('names the model of the example tier map on the card', async () => {
  const p = await project({ git: false });
  p.env.OWL_TIER_MAP_PATH = join(repositoryRoot, 'docs/examples/tier_map.example.yaml');
  expect(p.ok('task', 'create', 'A').action.model).toBe('my-strongest-model');
});

it("adds the text of an overlay's stub to the prompt, and not the stub's own comment", async () => {
  const p = await project({ git: false });
  const text = 'Mark notes with `<!-- note -->`.\n';
  p.write('.owl/overlays/brief.md', p.read('.owl/overlays/brief.md') + text);
  const { bundle } = await p.api.createTask({ title: 'A', start: true });
  expect(bundle.overlays).toEqual([{ source: '.owl/overlays/brief.md', body: text, warning: null }]);
});

it('installs skills by which the orchestrator reads the report that a subagent saves', async () => {
  const p = await project({ git: false });
  const skill = (name) => p.read(`.claude/skills/${name}/SKILL.md`);
  expect(skill('owl-step-execution')).toContain('owl step report TASK STEP --body -');
  expect(skill('owl-orchestrator')).toContain('owl step report TASK STEP --read');
  expect(skill('owl-init')).toContain('settings.storage.backend');
});

it("lists the task's own work before the files of owl init in a commit's preview", async () => {
  const p = await project();
  await p.api.init({ agent: ['opencode'] });
  await p.task([{ id: 'work' }, { id: 'ship', action: 'commit' }]);
  p.write('limit.js', 'export {};\n');
  await p.api.completeStep({ step: 'work' });
  const { paths } = await p.api.commitPush({ dry_run: true });
  expect(paths[0]).toBe('limit.js');
  expect(paths).toContain('.mcp.json');
});

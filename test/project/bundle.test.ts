import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { onFiles } from '../support/database.js';
import { project, refusal, scratch } from '../support/project.js';

const plain = (files) => project({ git: false, files });
const firstBundle = async (p, variant) => (await p.api.createTask({ title: 'A', start: true, variant })).bundle;

describe('overlays', () => {
  it('come by convention, then for the variant, then from the config, each once', async () => {
    const layers = ['.owl/overlays/brief.md', 'docs/ai/brief.md'];
    layers.push(...layers.map((path) => path.replace('.md', '/root_cause.md')), 'style.md');
    const p = await plain(Object.fromEntries([...layers, 'docs/ai/brief/feature.md'].map((path) => [path, path])));
    const outside = join(scratch(), 'team.md');
    fs.writeFileSync(outside, outside);
    const value = JSON.stringify(['style.md', './docs/ai/brief.md', outside]);
    await p.api.setConfig({ key: 'context_overlays.brief', value });
    const { overlays } = await firstBundle(p, ['brief=root_cause']);
    expect(overlays).toEqual([...layers, outside].map((source) => ({ source, body: source, warning: null })));
  });

  it('are passed over when they are empty or only comments', async () => {
    expect((await firstBundle(await plain({ 'docs/ai/brief.md': '\uFEFF \r\n' }))).overlays).toEqual([]);
  });

  it('are flagged past 8 KB, and still merged', async () => {
    const p = await plain({ '.owl/overlays/brief.md': 'a'.repeat(8192), 'docs/ai/brief.md': 'é'.repeat(4097) });
    const { overlays } = await firstBundle(p);
    expect(overlays.map(({ body, warning }) => [body.length, warning])).toEqual([
      [8192, null],
      [4097, 'too_long'],
    ]);
  });

  it('cannot be a link out of the project, and the refusal leaves no task', async () => {
    const p = await plain({ '../secret.md': 'Secret' });
    fs.ensureSymlinkSync(p.path('../secret.md'), p.path('docs/ai/brief.md'));
    expect((await refusal(firstBundle(p))).code).toBe('path_outside_root');
    expect((await p.api.listTasks()).total).toBe(0);
  });
});

describe('a variant', () => {
  it('chooses the prompt, at creation or at the start of its step', async () => {
    const p = await plain();
    const prompt = (name) => p.read(`.owl/workflows/feature/brief.${name}.context.md`).trim();
    expect((await firstBundle(p)).context).toBe(prompt('feature'));
    expect((await firstBundle(p, ['brief=root_cause'])).context).toBe(prompt('root_cause'));
    await p.api.createTask({ title: 'B' });
    await p.api.startStep({ variant: 'problem_inventory' });
    expect((await p.api.showStep()).bundle.context).toBe(prompt('problem_inventory'));
  });

  it.each([
    ['brief=rootcause', 'unknown_variant'],
    ['brif=root_cause', 'unknown_step'],
    ['root_cause', 'invalid_arguments'],
  ])('given as %s is refused', async (variant, code) => {
    expect((await refusal(firstBundle(await plain(), [variant]))).code).toBe(code);
  });
});

describe('the tier map', () => {
  it("names the card's model, from the user's folder or OWL_TIER_MAP_PATH", async () => {
    const p = await plain({ 'map.yaml': 'tier_map: { advanced: other }' });
    expect((await p.api.createTask({ title: 'A' })).action.model).toBeUndefined();
    fs.outputFileSync(join(p.home, '.config/owl/tier_map.yaml'), 'tier_map: { standard: small, advanced: big }');
    expect((await p.api.next()).action).toMatchObject({ model_tier: 'advanced', model: 'big' });
    const env = (name) => ({ env: { ...p.env, OWL_TIER_MAP_PATH: p.path(name) } });
    expect((await p.api.showStep({}, env('map.yaml'))).bundle.step.model).toBe('other');
    expect((await refusal(p.api.validateConfig({}, env('gone.yaml')))).message).toContain('does not exist');
  });

  it('stops a change before it is made, if it is invalid', async () => {
    const p = await plain({ 'map.yaml': 'tier_map:\n  advnced: big\n' });
    const task = await p.task([{ id: 'a' }, { id: 'b' }]);
    const options = { env: { ...p.env, OWL_TIER_MAP_PATH: p.path('map.yaml') } };
    expect((await refusal(p.api.completeStep({ step: 'a' }, options))).message).toContain('map.yaml:2:');
    await refusal(p.api.createTask({ title: 'B' }, options));
    expect((await p.api.listTasks()).total).toBe(1);
    expect((await p.steps(task)).a).toBe('ready');
  });
});

describe('a step report', () => {
  const body = '---\nstatus: returned_normally\nsummary: Built\n---\n## Result\nIt works.\n';

  it('is kept out of git, and moves no step', async () => {
    const p = await plain();
    const task = await p.task([{ id: 'a' }]);
    expect((await refusal(p.api.reportStep({ read: true }))).code).toBe('report_not_found');
    expect((await p.api.reportStep({ body })).path).toBe(
      onFiles ? p.path(`.owl/local/reports/${task}/a.md`) : undefined,
    );
    expect((await p.api.reportStep({ read: true })).body).toBe(body);
    expect(await p.steps(task)).toEqual({ a: 'ready' });
  });

  it('is saved with its violations, or refused for them on request', async () => {
    const p = await plain();
    await p.task([{ id: 'a' }]);
    expect((await p.api.reportStep({ body: 'Done.' })).valid).toBe(false);
    const template = (await p.api.reportStep({ template: true })).body;
    expect((await refusal(p.api.reportStep({ body: template, validate: true }))).code).toBe('report_invalid');
    expect((await p.api.reportStep({ step: 'a', read: true })).body).toBe('Done.');
  });
});

import { describe, expect, it } from 'vitest';
import { readDecomposition } from '../../src/artifact/decomposition.js';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';

const MEGABYTE = 1024 * 1024;
const ONE_STEP = 'id: big\nsteps: [{ id: a, session_type: execution }]\n#';
const big = (p, rest) => p.api.newWorkflow({ id: 'big', body: `${ONE_STEP}\n${rest}` });
const many = (n, make) => Array.from({ length: n }, (_, at) => make(at));
const withPrompts = (p, n) => {
  for (const at of many(n, String)) p.write(`.owl/workflows/flow/${at}.md`, 'a'.repeat(MEGABYTE));
  return p.workflow(many(n, (at) => ({ id: `s${at}`, context_file: `${at}.md` })));
};

describe('a limit', () => {
  it.each([
    ['definition bytes', MEGABYTE, (p, n) => p.api.newWorkflow({ id: 'big', body: ONE_STEP.padEnd(n, 'x') })],
    ['steps', 500, (p, n) => p.workflow(Array.from({ length: n }, (_, at) => ({ id: `s${at}` })))],
    ['title characters', 500, (p, n) => p.api.createTask({ title: 'a'.repeat(n) })],
    ['reason characters', 20_000, (p, n) => p.api.abandonTask({ reason: 'a'.repeat(n) })],
    ['artifact bytes', 10 * MEGABYTE, (p, n) => p.api.writeArtifact({ artifact: 'plan', body: 'a'.repeat(n) })],
    ['artifact lines', 3_000_000, (p, n) => p.api.writeArtifact({ artifact: 'plan', body: 'a'.padEnd(n + 1, '\n') })],
    ['template bytes', MEGABYTE, (p, n) => p.api.newArtifactType({ id: 'big', template: 'a'.repeat(n) })],
    ['megabytes of prompts', 10, withPrompts],
    ['artifacts', 500, (p, n) => big(p, `artifacts: {${many(n, (at) => `a${at}: {type: plan}`)}}`)],
    ['gates in a step', 100, (p, n) => p.workflow([{ id: 'a', gates: many(n, (at) => ({ check: `c${at}` })) }])],
    ['levels of YAML', 100, (p, n) => big(p, `x-a: ${'['.repeat(n - 1)}a${']'.repeat(n - 1)}`)],
    ['anchors and aliases', 10_000, (p, n) => big(p, `x-a: [&a b${', *a'.repeat(n - 1)}]`)],
    ['kilobytes behind aliases', 1024, (p, n) => big(p, `x-a: [&a ${'b'.repeat(1024)}${', *a'.repeat(n)}]`)],
  ])('on %s admits %i and refuses one more', async (_, limit, attempt) => {
    const p = await project({ git: false });
    await p.api.createTask({ title: 'A' });
    expect((await refusal(attempt(p, limit + 1))).code).toBe('limit_exceeded');
    await expect(attempt(p, limit)).resolves.toBeTruthy();
  });

  it.each([
    ['open brackets', '['.repeat(1_000_000)],
    ['nested lists', `\n${'- '.repeat(500_000)}a`],
    ['short values', `[${'a,'.repeat(500_000)}]`],
    ['aliases that double', `[&a0 a, ${many(60, (at) => `&a${at + 1} [*a${at}, *a${at}]`)}]`],
  ])('refuses YAML of %s within a small heap', async (_, value) => {
    const p = await project({ git: false });
    const options = { input: `${ONE_STEP}\nx-a: ${value}`, env: { NODE_OPTIONS: '--max-old-space-size=256' } };
    expect(p.owl('workflow', 'new', '--id', 'big', '--body', '-', options).error.code).toBe('limit_exceeded');
  });

  it.each([
    ['a million headings', '### h 123\n'.repeat(1_000_000)],
    ['comments in one paragraph', 'a <!-- b -->\n'.repeat(800_000)],
    ['quotes with no blank line between them', '> # a\nb\n'.repeat(100_000)],
  ])('admits an artifact of %s within a small heap', async (_, rest) => {
    const p = await project({ git: false });
    await p.artifact((await p.api.createTask({ title: 'A' })).task.id, 'brief', `${samples.brief}\n${rest}`);
    const env = { NODE_OPTIONS: '--max-old-space-size=256' };
    expect(p.ok('artifact', 'validate', 'brief', { env }).valid).toBe(true);
  });

  it('admits a decomposition of 1,000 children and an order of 100,000 characters, and no more', () => {
    const read = (children, length) =>
      readDecomposition(
        `## Children\n${many(children, (at) => `### Part ${at}\n`).join('')}## Order\n${'Any order '.padEnd(length, 'x')}`,
      );
    expect(read(1000, 100_000).children).toHaveLength(1000);
    expect(() => read(1001, 20)).toThrow('More than 1000 children');
    expect(() => read(2, 100_001)).toThrow('longer than 100000 characters');
  });

  it('is not crossed by an edit, which would leave a file that cannot be read', async () => {
    const p = await project({ git: false });
    const text = `${p.read('.owl/config.yaml')}#`.padEnd(MEGABYTE - 10, 'x');
    p.write('.owl/config.yaml', text);
    const error = await refusal(p.api.setConfig({ key: 'project.title', value: 'a'.repeat(100) }));
    expect([error.code, p.read('.owl/config.yaml') === text]).toEqual(['limit_exceeded', true]);
  });

  it('keeps the report of a file with thousands of faults to the first hundred', async () => {
    const p = await project({ git: false });
    const { details, message } = await refusal(big(p, many(5000, (at) => `k${at}: a`).join('\n')));
    expect(details.errors).toHaveLength(100);
    expect(message).toMatch(/:4: Unknown key "k0".*100 problems or more/);
  });

  it.each([
    ['.owl/config.yaml', (p) => p.api.listWorkflows()],
    ['.owl/workflows/feature/workflow.yaml', (p) => p.api.validateWorkflow({ workflow: 'feature' })],
    ['.owl/workflows/feature/scenarios.yaml', (p) => p.api.testWorkflow({ workflow: 'feature' })],
    ['.owl/artifacts/plan/artifact.yaml', (p) => p.api.validateWorkflow({ workflow: 'feature' })],
  ])('on YAML names %s when that file passes it', async (file, read) => {
    const p = await project({ git: false });
    p.write(file, `x-a: ${'['.repeat(200)}`);
    expect((await refusal(read(p))).message).toContain(`${p.path(file)}: At line 1`);
  });

  it('on front matter names the artifact', async () => {
    const p = await project({ git: false });
    const { id } = (await p.api.createTask({ title: 'A' })).task;
    const path = await p.artifact(id, 'brief', `---\na: ${'['.repeat(200)}\n---\n`);
    expect((await refusal(p.api.completeStep({ step: 'brief' }))).message).toContain(path);
  });

  it('holds for a file on disk too', async () => {
    const p = await project({ git: false });
    await p.artifact(
      (await p.api.createTask({ title: 'A' })).task.id,
      'brief',
      samples.brief.padEnd(10 * MEGABYTE + 1),
    );
    expect((await refusal(p.api.completeStep({ step: 'brief' }))).code).toBe('limit_exceeded');
    p.write('big.yaml', ONE_STEP.padEnd(MEGABYTE + 1, 'x'));
    expect((await refusal(p.api.validateWorkflow({ workflow: 'big.yaml' }))).code).toBe('limit_exceeded');
  });
});

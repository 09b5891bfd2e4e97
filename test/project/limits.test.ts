import { describe, expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';

const MEGABYTE = 1024 * 1024;
const ONE_STEP = 'id: big\nsteps: [{ id: a, session_type: execution }]\n#';

describe('a limit', () => {
  it.each([
    ['definition bytes', MEGABYTE, (p, n) => p.api.newWorkflow({ id: 'big', body: ONE_STEP.padEnd(n, 'x') })],
    ['steps', 500, (p, n) => p.workflow(Array.from({ length: n }, (_, at) => ({ id: `s${at}` })))],
    ['title characters', 500, (p, n) => p.api.createTask({ title: 'a'.repeat(n) })],
    ['reason characters', 20_000, (p, n) => p.api.abandonTask({ reason: 'a'.repeat(n) })],
    ['artifact bytes', 10 * MEGABYTE, (p, n) => p.api.writeArtifact({ artifact: 'plan', body: 'a'.repeat(n) })],
  ])('on %s admits %i and refuses one more', async (_, limit, attempt) => {
    const p = await project({ git: false });
    await p.api.createTask({ title: 'A' });
    expect((await refusal(attempt(p, limit + 1))).code).toBe('limit_exceeded');
    await expect(attempt(p, limit)).resolves.toBeTruthy();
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

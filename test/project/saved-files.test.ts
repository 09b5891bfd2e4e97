import { describe, expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';

const PROMPT = '.owl/workflows/flow/work.md';

async function withPrompt() {
  const p = await project({ git: false });
  p.write(PROMPT, 'Old.\n');
  const task = await p.task([{ id: 'work', context_file: 'work.md' }]);
  return { p, show: () => p.api.showStep({ task, step: 'work' }) };
}

describe('a prompt or an overlay', () => {
  it('reads the same with any line endings', async () => {
    const { p, show } = await withPrompt();
    const shown = [];
    for (const text of ['One\nTwo\n', '\uFEFFOne\r\nTwo\r\n', 'One\rTwo\r']) {
      for (const path of [PROMPT, '.owl/overlays/work.md']) p.write(path, text);
      shown.push(await show());
    }
    expect(JSON.stringify(shown[0])).toContain('One\\nTwo');
    expect(shown.slice(1)).toEqual([shown[0], shown[0]]);
  });

  it.each([
    ['with a byte order mark', '\uFEFF'],
    ['without one', ''],
  ])('is refused by name once saved as UTF-16 %s, and no older text stands in', async (_, mark) => {
    const { p, show } = await withPrompt();
    p.write(PROMPT, Buffer.from(`${mark}New.\r\n`, 'utf16le'));
    expect(await refusal(show())).toMatchObject({ code: 'file_unreadable', details: { file: p.path(PROMPT) } });
  });
});

describe('UTF-16 without a byte order mark', () => {
  const refused = { code: 'file_unreadable', message: expect.stringContaining('UTF-16') };

  it.each([
    ['.owl/config.yaml', (p) => p.api.listWorkflows()],
    ['.owl/workflows/feature/workflow.yaml', (p) => p.api.validateWorkflow({ workflow: 'feature' })],
  ])('is named as the fault of %s', async (file, read) => {
    const p = await project({ git: false });
    p.write(file, Buffer.from(p.read(file), 'utf16le'));
    expect(await refusal(read(p))).toMatchObject({ ...refused, details: { file: p.path(file) } });
  });

  it('is named as the fault of an artifact, and is not saved from stdin', async () => {
    const p = await project({ git: false });
    const { id } = (await p.api.createTask({ title: 'A' })).task;
    const input = Buffer.from(samples.brief, 'utf16le');
    expect(p.owl('artifact', 'write', 'brief', '--body', '-', { input }).error).toMatchObject(refused);
    expect(p.exists(`${p.folder(id)}/brief.md`)).toBe(false);
    await p.artifact(id, 'brief', input);
    expect(await refusal(p.api.completeStep({ step: 'brief' }))).toMatchObject(refused);
  });
});

describe('an artifact', () => {
  const conflict = '<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> other\n';
  const violationsOf = async (body) => {
    const p = await project({ git: false });
    await p.api.createTask({ title: 'A' });
    return (await p.api.writeArtifact({ artifact: 'brief', body })).violations;
  };

  it('is invalid with an unresolved merge conflict', async () => {
    const line = samples.brief.split('\n').length;
    expect(await violationsOf(samples.brief + conflict)).toMatchObject([{ type: 'merge_conflict', line }]);
  });

  it.each([
    ['an example of a conflict in a fence', `${samples.brief}\n~~~\n${conflict}~~~\n`],
    ['a zero-width space at its start', `\u200b${samples.brief}`],
  ])('is valid with %s', async (_, body) => {
    expect(await violationsOf(body)).toEqual([]);
  });

  it('is told to drop the fence that a chat put around it', async () => {
    const [first] = await violationsOf(`\`\`\`markdown\n${samples.brief}\`\`\`\n`);
    expect(first.fix).toBe('Remove the code fence around the document.');
  });
});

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

  it('is refused by name once PowerShell has saved it as UTF-16, and no older text stands in', async () => {
    const { p, show } = await withPrompt();
    p.write(PROMPT, Buffer.from('\uFEFFNew.\r\n', 'utf16le'));
    expect(await refusal(show())).toMatchObject({ code: 'file_unreadable', details: { file: p.path(PROMPT) } });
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

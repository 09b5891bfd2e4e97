import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';

const { brief } = samples;

async function withBrief(text) {
  const p = await project({ git: false });
  const { task, bundle } = await p.api.createTask({ title: 'A', start: true });
  const path = await p.artifact(task.id, 'brief', text(bundle.outputs[0].template, p));
  return { p, task: task.id, path };
}

describe('a brief that is handed in', () => {
  it.each([
    ['CRLF', brief.replaceAll('\n', '\r\n')],
    ['a BOM', `\uFEFF${brief}`],
    ['Edge Cases for Edge cases', brief.replace('Edge cases', 'Edge Cases')],
    ['setext headings', brief.replace(/^## (.*)/gm, '\n$1\n---')],
    ['an unquoted date in a text field', brief.replace(/summary: .*/, 'summary: 2024-05-01')],
  ])('is taken with %s', async (_, text) => {
    const { p } = await withBrief(() => text);
    expect((await p.api.completeStep({ step: 'brief' })).step.status).toBe('awaiting_approval');
  });

  it.each([
    ['headings only inside a fence', () => `${brief.replace('## Problem', '```\n## Problem')}\`\`\`\n`],
    ['an empty file', () => ''],
    ['the untouched template', (template) => template],
    [
      'JavaScript front matter',
      (_, p) => `---js\n{ a: require('fs').writeFileSync(${JSON.stringify(p.path('ran'))}, '') }\n---\n${brief}`,
    ],
  ])('is refused as %s, with a file, a line and a fix, and nothing changes', async (_, text) => {
    const { p, task, path } = await withBrief(text);
    const before = p.read(`tasks/${task}/events.jsonl`);
    const { code, message, details } = await refusal(p.api.completeStep({ step: 'brief' }));
    expect(code).toBe('artifact_invalid');
    expect(message).toContain(`${path}:${details.violations[0].line}: `);
    expect(details.violations[0]).toMatchObject({ type: expect.any(String), fix: expect.any(String) });
    expect(p.read(`tasks/${task}/events.jsonl`)).toBe(before);
    expect(p.exists('ran')).toBe(false);
  });

  it('is neither read nor written through a link that leads out', async () => {
    const { p, path } = await withBrief(() => '');
    p.write('../outside.md', brief);
    fs.rmSync(path);
    fs.symlinkSync(p.path('../outside.md'), path);
    const codes = [
      await refusal(p.api.readArtifact({ artifact: 'brief' })),
      await refusal(p.api.writeArtifact({ artifact: 'brief', body: 'New' })),
      await refusal(p.api.completeStep({ step: 'brief' })),
    ].map(({ code }) => code);
    expect(new Set(codes)).toEqual(new Set(['path_outside_root']));
    expect(p.read('../outside.md')).toBe(brief);
  });
});

import { describe, expect, it } from 'vitest';
import { table } from '../../src/commands/table.js';
import * as hostOperations from '../../src/hosts/all.js';
import { OwlError } from '../../src/index.js';
import * as operations from '../../src/operations/all.js';
import { project, refusal } from '../support/project.js';

describe('the library', () => {
  it("has every command's operation", async () => {
    // The MCP server takes over the process's stdin and stdout, so it is no method.
    const summaries = Object.values({ ...operations, ...hostOperations }).map(({ summary }) => summary);
    for (const [id, { load }] of [...table].filter(([name]) => !['mcp', 'board'].includes(name)))
      expect(summaries, id).toContain((await load()).default.summary);
  });

  it('returns what --json prints, and throws what it reports', async () => {
    const p = await project({ git: false });
    await p.api.createTask({ title: 'A' });
    expect({ ok: true, exit: 0, ...(await p.api.status()) }).toEqual(p.ok('status'));
    const error = await refusal(p.api.completeStep({ step: 'plan' }));
    expect(error).toBeInstanceOf(OwlError);
    expect(error.toJSON()).toEqual(p.owl('step', 'complete', 'plan').error);
  });

  it.each([{}, { title: 1 }, { title: 'A', label: 'api' }, { title: 'A', prority: 1 }])(
    'refuses the untyped input %j',
    async (input) => {
      expect((await refusal((await project({ git: false })).api.createTask(input))).code).toBe('invalid_arguments');
    },
  );
});

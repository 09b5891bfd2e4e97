import * as fc from 'fast-check';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { Redaction } from '../../src/system/redaction.js';
import { databaseUrl } from '../support/project.js';
import { withAgent } from './stand-in.js';

const URL = 'postgres://owl:pop%22top@/tasks?host=/nowhere';

describe("the database's URL", () => {
  test('is hidden with its password, wherever the chunks are cut', async () => {
    const redaction = new Redaction({ OWL_DATABASE_URL: URL });
    const parts = fc.array(fc.constantFrom(URL, 'pop%22top', 'pop"top', 'pop\\"top', 'po', 'postgres://', 'é', '\n'));
    await fc.assert(
      fc.property(parts, fc.iterator(fc.integer({ min: 1, max: 30 })), (chosen, sizes) => {
        const text = chosen.join('');
        let shown = '';
        const stream = redaction.stream((more) => (shown += more));
        for (let at = 0; at < text.length;) stream.add(text.slice(at, (at += sizes.next().value ?? 1)));
        stream.end();
        expect(shown).toBe(redaction.text(text));
        expect(shown).not.toMatch(/top|owl:/);
      }),
      { seed: 9, numRuns: 500 },
    );
  });

  test('leaves a document its words where the password is one of them', () => {
    const url = 'postgres://owl@/tasks?host=/nowhere&password=postgres';
    const redaction = new Redaction({ OWL_DATABASE_URL: url });
    expect(redaction.document(`Use postgres, at ${url}`)).toBe('Use postgres, at [redacted]');
    expect(redaction.text('It is postgres')).toBe('It is [redacted]');
  });

  test("reaches a builder, and neither its log, the task's events nor the result", async () => {
    const p = await withAgent(({ env: { OWL_DATABASE_URL: url }, say }) => {
      process.stderr.write(url.slice(0, 18));
      setTimeout(() => (process.stderr.write(`${url.slice(18)}\n`), say({ fail: `No answer from ${url}` })), 100);
    });
    const url = (p.env.OWL_DATABASE_URL = databaseUrl ?? URL);
    const task = await p.task([{ id: 'build', on_fail: { max_attempts: 1 } }]);
    const result = await p.go(task);
    expect([p.calls()[0].env.OWL_DATABASE_URL, result.turns[0].reason]).toEqual([url, 'No answer from [redacted]']);
    expect(fs.readFileSync(result.turns[0].log, 'utf8')).toBe('[redacted]\n{"fail":"No answer from [redacted]"}\n');
    expect(JSON.stringify([result, await p.api.log({ task })])).not.toContain('postgres://');
  });

  test("is kept from a host's judge, and out of a host's error", async () => {
    const p = await withAgent(
      ({ env, isJudge, say, notes }) => {
        if (!isJudge) return say({ type: 'result', result: 'Done' });
        say({
          type: 'result',
          is_error: true,
          result: `Saw ${notes('calls')[0].env.OWL_DATABASE_URL} as ${env.OWL_ROLE}`,
        });
        process.exit(1);
      },
      { host: 'claude' },
    );
    p.env.OWL_DATABASE_URL = databaseUrl ?? URL;
    const { error } = await p.go(await p.task([{ id: 'build', gates: [{ judge: 'It is sound.' }] }]));
    expect(p.calls().map(({ env }) => 'OWL_DATABASE_URL' in env)).toEqual([true, false]);
    expect(error.message).toBe('claude reported an error: Saw [redacted] as judge');
  });

  test('is named to the hosts that filter the environment, and is in none of their files', async () => {
    const p = await withAgent(() => {});
    p.env.OWL_DATABASE_URL = databaseUrl ?? URL;
    await p.api.init({ agent: ['codex', 'gemini', 'cursor'] });
    for (const file of ['.codex/config.toml', '.gemini/settings.json', '.cursor/mcp.json']) {
      expect(p.read(file)).toContain('OWL_DATABASE_URL');
      expect(p.read(file)).not.toContain('postgres://');
    }
  });
});

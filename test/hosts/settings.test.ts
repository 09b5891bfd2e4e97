import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { claude } from '../../src/hosts/adapters/claude.js';
import { codex } from '../../src/hosts/adapters/codex.js';
import { opencode } from '../../src/hosts/adapters/opencode.js';
import { merge } from '../../src/hosts/install/share.js';

const [, hooks] = claude.settings;
const [toml] = codex.settings;
const add = (settings, text, force = false) => merge(settings, text, undefined, force);
const remove = ({ path }, { text, share }) => merge({ path, entries: [] }, text, share, false);

function read(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}

const gap = fc.constantFrom('', '', ' ', '\n', '\n\n  ', '\r\n\t', ' // a, "b" }\n', ' /* ], */ ');
const spaced = (inner) => fc.tuple(gap, inner, gap).map((parts) => parts.join(''));
const around = (open, members, close) =>
  fc
    .tuple(members, fc.boolean(), gap)
    .map(([all, comma, end]) => `${open}${all.join(',')}${comma && all.length ? ',' : ''}${end}${close}`);
const list = around('[', fc.array(spaced(fc.constantFrom('"http://x"', '{"hooks":[]}')), { maxLength: 2 }), ']');
const object = (fields) =>
  around(
    '{',
    fc
      .shuffledSubarray(Object.keys(fields))
      .chain((keys) => fc.tuple(...keys.map((key) => spaced(fields[key].map((value) => `"${key}":${value}`))))),
    '}',
  );
const file = spaced(
  object({
    url: fc.constant('"http://x"'),
    hooks: object({ SessionStart: list, Stop: list }),
    permissions: object({ ask: list, allow: list }),
  }),
);

describe("a host's settings", () => {
  it('in any layout gain the entries, keep all else, and come back to the byte', async () => {
    await fc.assert(
      fc.property(file, (text) => {
        const added = add(hooks, text);
        const [before, after] = [read(text), read(added.text)];
        expect(after.permissions.ask).toEqual([
          ...(before.permissions?.ask ?? []),
          ...hooks.entries.slice(2).map(({ value }) => value),
        ]);
        expect(after.hooks.SessionStart.at(-1)).toEqual(hooks.entries[0].value);
        expect(merge(hooks, added.text, added.share, false).text).toBe(added.text);
        expect(remove(hooks, added).text).toBe(text);
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  it('stay valid when the user has joined lines that Owl wrote', () => {
    const added = add(hooks, '{"permissions": {"ask": [\n  "a" // why\n]}}');
    const text = added.text.replace(/\*\)"\n\]/, '*)", "b"]');
    expect(read(remove(hooks, { ...added, text }).text)).toEqual({ permissions: { ask: ['a', 'b'] } });
  });

  it("keep the user's own entry of Owl's name unless forced", () => {
    const text = '[mcp_servers.owl]\ncommand = "npx"\n\n# Ours\n[other]\na = 1\n';
    expect(add(toml, text)).toMatchObject({ text, reasons: ['mcp_servers.owl is set already'], share: undefined });
    expect(add(toml, text, true)).toMatchObject({
      overrides: true,
      text: expect.stringMatching(/^\n# Ours\n\[other\]\na = 1\n\n\[mcp_servers.owl\]\ncommand = "owl"/),
    });
  });

  it.each([
    [toml, 'mcp_servers = { other = { command = "x" } }\n'],
    [toml, '[mcp_servers]\nowl.command = "npx"\n'],
    [hooks, '[]'],
    [opencode.settings[0], '{"mcp":null,"permission":"deny"}'],
  ])('whose shape has no room are left alone and reported, even if forced (%#)', (settings, text) => {
    const result = add(settings, text, true);
    expect([result.text, result.reasons[0]]).toEqual([text, expect.stringContaining('no room')]);
  });

  it("keep a table of Owl's to which the user has added", () => {
    const added = add(toml, 'a = 1\n');
    const text = `${added.text}enabled = false\n`;
    expect(remove(toml, { ...added, text })).toMatchObject({ text, reasons: ['mcp_servers.owl was edited'] });
  });
});

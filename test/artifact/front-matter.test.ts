import { describe, expect, it } from 'vitest';
import { validateArtifact } from '../../src/artifact/validate.js';
import { brief, faults, shipped, typeWith } from './fixtures.js';

const type = shipped('brief');
const withFront = (front: string) => brief.replace(/^---[^]*?\n---/, () => front);
const withSummary = (value: string) => withFront(`---\nstatus: draft\nsummary: ${value}\n---`);
const schema = (properties: object) => typeWith({ front_matter: { type: 'object', properties } });

describe('front matter', () => {
  it.each(['js', 'javascript', ' JS', 'json', 'coffee', 'constructor'])('in ---%s is refused unread', (language) => {
    const text = withFront(`---${language}\n{ status: (globalThis.evaluated = 'draft'), summary: 'x' }\n---`);
    expect(validateArtifact(text, type).violations).toMatchObject([
      { type: 'front_matter_parse_error', error: 'unsupported_language', line: 1 },
    ]);
    expect('evaluated' in globalThis).toBe(false);
  });

  it.each([
    ['unterminated', '---\nstatus: draft', 1],
    ['invalid_yaml', '\n\n---\nstatus: draft\nsummary: Fix: this\n---', 5],
    ['invalid_yaml', '---\nstatus: draft\nstatus: approved\n---', 3],
    ['not_a_mapping', '---\n- draft\n---', 2],
  ])('that is %s is refused at its line, every time', (error, front, line) => {
    const expected = [{ type: 'front_matter_parse_error', error, line }];
    expect(validateArtifact(withFront(front), type).violations).toMatchObject(expected);
    expect(validateArtifact(withFront(front), type).violations).toMatchObject(expected);
  });

  it('is missing only where the schema requires a key', () => {
    expect(faults(withFront(''), type)).toEqual(['front_matter_missing@1']);
    expect(faults('Text', schema({ size: { type: 'integer' } }))).toEqual([]);
  });

  it.each(['2024-05-01', '404', '1.10', '007', 'true'])('takes an unquoted %s as the text that it is', (value) => {
    expect(validateArtifact(withSummary(value), type)).toMatchObject({ violations: [], fields: { summary: value } });
  });

  it('reads numbers as text only where the schema asks for text', () => {
    const mixed = schema({ tags: { items: { type: 'string' } }, size: { type: 'integer' }, v: { enum: ['1.0'] } });
    expect(validateArtifact('---\ntags: [a, 1.50]\nsize: 3\nv: 1.0\n---', mixed)).toMatchObject({
      violations: [],
      fields: { tags: ['a', '1.50'], size: 3, v: '1.0' },
    });
  });

  it.each(['', '""', '"  "', '<one line>', '[a]'])('refuses %j as a required text', (value) => {
    expect(validateArtifact(withSummary(value), type).violations).toMatchObject([
      { type: 'front_matter_invalid', field: 'summary', line: 3 },
    ]);
  });

  it("lets a writer keep a template's one-word default, and leave an optional key blank", () => {
    const front_matter = { required: ['team'], properties: { team: { type: 'string' }, note: { type: 'string' } } };
    expect(faults('---\nteam: core\nnote:\n---\nText', typeWith({ front_matter }, '---\nteam: core\n---'))).toEqual([]);
  });

  it('names the allowed values, and a mistyped key', () => {
    expect(validateArtifact(withFront('---\nsumary: x\nstatus: done\n---'), type).violations).toMatchObject([
      { field: 'summary', fix: 'Rename "sumary" to "summary".' },
      { field: 'status', line: 3, fix: 'Set status (draft|approved) in the front matter.' },
    ]);
  });

  it('is checked as real JSON Schema, at any depth', () => {
    const nested = schema({ owner: { required: ['name'], properties: { age: { minimum: 0 } } } });
    expect(faults('---\nowner:\n  age: -1\n---', nested)).toEqual(['front_matter_invalid@2', 'front_matter_invalid@3']);
  });

  it("matches a schema's pattern against the whole value, and takes a flag group", () => {
    const coded = schema({ code: { pattern: '(?i)^[a-z]+$' } });
    expect(faults('---\ncode: ABC\n---', coded)).toEqual([]);
    expect(faults('---\ncode: "abc\\n123"\n---', coded)).toEqual(['front_matter_invalid@2']);
  });

  it('gives limit_exceeded for a pattern that runs away, or a block past 64 KB', () => {
    const exceeded = expect.objectContaining({ code: 'limit_exceeded' });
    expect(() => faults(`---\na: ${'a'.repeat(60)}!\n---`, schema({ a: { pattern: '^(a+)+$' } }))).toThrow(exceeded);
    expect(() => faults(withSummary('a'.repeat(70_000)), type)).toThrow(exceeded);
  });

  it('must hold its completion values only on completion', () => {
    const gated = typeWith({ validation: { completion_front_matter: { status: 'approved' } } });
    expect(faults(brief, gated)).toEqual([]);
    expect(faults(brief, gated, { completing: true })).toEqual(['completion_requirement@2']);
    expect(faults(brief.replace('draft', 'approved'), gated, { completing: true })).toEqual([]);
  });
});

import { describe, expect, it } from 'vitest';
import { author, begin, violationsOf } from './authored.js';

describe('docs', () => {
  it('may change documents anywhere, but no code', async () => {
    const { p, follow, handIn, changed } = await begin('docs');
    const { bundle } = follow({ until: 'write_docs' });
    for (const path of ['README.md', 'docs/flow.svg', 'src/README', 'src/notes.rst', 'src/new.js'])
      p.write(path, 'New.\n');
    const { error } = handIn(bundle);
    expect(error.code).toBe('scope_violation');
    expect(error.details.paths).toEqual(['src/new.js']);
    p.git('clean', '--force', 'src/new.js');
    expect(follow().trail).toBe('write_docs judge present');
    expect(changed()).toHaveLength(4);
  });

  it('has a prompt for each of six kinds of document', async () => {
    const { p } = await begin('docs');
    const kinds = {
      readme: 'a README',
      api: 'a reference',
      architecture: 'an overview',
      changelog: 'release notes',
      migration: 'a guide',
      explainer: 'an explanation',
    };
    for (const [variant, words] of Object.entries(kinds)) {
      const { bundle } = p.ok('task', 'create', variant, '--workflow=docs', `--variant=outline=${variant}`, '--start');
      expect(bundle.context).toContain(`Plan ${words} `);
    }
  });
});

describe('ideate', () => {
  it('wants three ideas before it chooses', async () => {
    const { follow, handIn } = await begin('ideate');
    const { bundle } = follow({ until: 'diverge' });
    expect(violationsOf(handIn(bundle, { Ideas: '- I1: Cache it.\n- I2: Drop it.' }))).toEqual(['missing_pattern']);
    expect(follow().trail).toBe('diverge converge person present');
  });

  it('in depth gives each of the further ideas an outcome too', async () => {
    const { follow, handIn } = await begin('ideate', '--input', 'depth=deep');
    const { bundle } = follow({ until: 'converge' });
    const Outcomes = 'I1 I2 I3 W1 W2 W3 W4'.replace(/(\w+) ?/g, '- $1: dropped, it costs too much.\n');
    expect(violationsOf(handIn(bundle, { Outcomes }))).toEqual(['uncovered_id W5']);
    expect(follow().trail).toBe('converge person present');
  });
});

it('a product brief answers both reviews, and is published as revised, with its notes', async () => {
  const { p, task, follow, handIn, changed } = await begin('product_brief');
  const { trail, bundle } = follow({ until: 'revise_brief' });
  expect(trail).toBe('discover doubt seek_opportunity');
  expect(violationsOf(handIn(bundle, { Answers: 'All fine.' }))).toEqual(['uncovered_id C1', 'uncovered_id O1']);
  const revise_brief = () => author(bundle, { Users: 'Schools first.' });
  expect(follow({ work: { revise_brief } }).trail).toBe('revise_brief person publish present');
  const folder = `docs/product/${task}-greetings`;
  expect(changed()).toEqual([`${folder}/brief.md`, `${folder}/notes.md`]);
  expect(p.read(`${folder}/brief.md`)).toContain('Schools first.');
});

it('an RFC answers each objection, and is published as it was judged and accepted', async () => {
  const { p, task, follow, handIn } = await begin('rfc');
  const { bundle } = follow({ until: 'revise_rfc' });
  expect(violationsOf(handIn(bundle, { Answers: '- C1: rejected' }))).toEqual(['missing_reason C1']);
  const revise_rfc = () => author(bundle, { Drawbacks: 'Nobody has asked yet.' });
  expect(follow({ work: { revise_rfc } }).trail).toBe('revise_rfc judge person publish present');
  expect(p.read(`docs/rfcs/${task}-greetings.md`)).toContain('Nobody has asked yet.');
});

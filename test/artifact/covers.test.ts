import { describe, expect, it } from 'vitest';
import { validateArtifact } from '../../src/artifact/validate.js';
import type { CoverageRule } from '../../src/generated/artifact.js';
import { faults, typeWith } from './fixtures.js';

const rule = { artifact: 'brief', outcomes: ['passed', 'excluded'], needs_reason: ['excluded'] };
const brief = '## Criteria\n- R1: Log in, unlike\n  R7 of last year.\n- **AC-2** Log out\n- UTF-8 names work\n';
const check = (text: string, covers: CoverageRule | CoverageRule[] = rule, earlier = { brief }) =>
  faults(text, typeWith({ validation: { covers } }), { earlier });
const withFirst = (entry: string) => `${entry}\n\n# Rest\n- AC-2: passed`;

describe('covers', () => {
  it.each([
    '- R1: passed',
    '1. **R1** — Passed ✅',
    '- [x] `R1` passed in login.test.ts, as AC-2 did',
    'R1: passed.',
    '- [R1] Log in (passed)',
    '- R1: Excluded users cannot log in - passed',
    '- R1: Failed logins are counted: passed',
    '- R1: passed; it failed before the fix',
    '- R1: Log in\n  - Outcome: passed',
    '- R1: excluded, since sign-on is another task',
    '- R1: excluded\n  It was passed to another team.',
    '### R1 Log in\n\nOutcome: **passed**',
    '### Requirement R1: passed',
    '| Id | What | Outcome |\n|-|-|-|\n| R1 | Log in | ✅ passed |',
    '| # | Id | Outcome | Why |\n|-|-|-|-|\n| 1 | R1 | excluded | No time |',
  ])('takes %j as an entry', (entry) => {
    expect(check(withFirst(entry))).toEqual([]);
  });

  it.each([
    '- R1',
    '- R1: failed',
    '- R1: not passed',
    '- R1: not yet passed',
    '- R1: bypassed',
    '- R1: ~~passed~~',
    '- R1: passed?',
    '- R1: passed partially',
    '- R1: should have passed',
    '- R1: failed, passed earlier',
    '- R1: failed on CI. Passed locally',
    '- R1: failed on CI; locally: passed',
    '- R1: Passed arguments are quoted - failed',
    '- R1: passed / excluded',
    '- R1: passed | excluded',
    '- R1: <!-- passed -->',
  ])('finds no allowed outcome in %j', (entry) => {
    expect(check(withFirst(entry))).toEqual(['invalid_outcome@1']);
  });

  it.each(['See R1: passed', '```\nR1: passed\n```', '<!-- R1: passed -->', '- It is as with\n  R1 which passed'])(
    'takes %j as no entry',
    (text) => {
      const { violations } = validateArtifact(withFirst(text), typeWith({ validation: { covers: rule } }), {
        earlier: { brief },
      });
      expect(violations).toMatchObject([{ type: 'uncovered_id', id: 'R1', artifact: 'brief' }]);
    },
  );

  it('reads an entry on each line of a paragraph', () => {
    expect(check('R1 passed\nAC-2 passed')).toEqual([]);
  });

  it('refuses a repeated id, an unknown id and a missing reason', () => {
    expect(check('- R1: passed\n- R1: passed\n- R10: passed\n- AC-2: excluded.')).toEqual([
      'duplicate_id@2',
      'unknown_id@3',
      'missing_reason@4',
    ]);
  });

  it('has nothing to cover when the earlier artifact is absent, and warns when it lists no ids', () => {
    const type = typeWith({ validation: { covers: rule } });
    expect(faults('- R9: whatever', type)).toEqual([]);
    expect(validateArtifact('Text', type, { earlier: { brief: 'Prose' } }).violations).toMatchObject([
      { type: 'nothing_to_cover', level: 'warning' },
    ]);
  });

  it('keeps to the sections that it is given', () => {
    const scoped = { ...rule, section: 'Criteria', in: 'Outcomes' };
    const earlier = { brief: '## Notes\n- N1: Aside\n## Criteria\n- R1: Log in' };
    expect(check('## Notes\n- R1: hard\n## Outcomes\n- R1: passed', scoped, earlier)).toEqual([]);
    expect(check('- R1: passed', scoped, earlier)).toEqual(['missing_section@1']);
  });

  it("takes the author's own ids and outcomes", () => {
    const own = { artifact: 'brief', ids: '^story-[a-z]+$', outcomes: ['agent_applied', 'skipped'] };
    const earlier = { brief: '- story-login: Log in\n- story-logout: Log out' };
    expect(check('- story-login: agent_applied\n- story-logout: skipped', own, earlier)).toEqual([]);
  });

  it('lets two rules share a section', () => {
    const earlier = { brief: '- R1: Log in', plan: '- [ ] P1: Add the form' };
    expect(check('- R1: passed\n- P1 is in', [rule, { artifact: 'plan' }], earlier)).toEqual([]);
  });
});

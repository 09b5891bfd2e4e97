import { expect, test } from 'vitest';
import { checkArtifactType } from '../../src/artifact/definition.js';
import { describeRules } from '../../src/artifact/type.js';
import { validateArtifact } from '../../src/artifact/validate.js';
import { typeWith } from './fixtures.js';

const typeNeeding = (needs_front_matter) =>
  typeWith({
    front_matter: { properties: { ready: { enum: [true, false] } } },
    validation: { covers: { artifact: 'brief', outcomes: ['pass', 'fail'], needs_front_matter } },
  });
const type = typeNeeding({ fail: { ready: [false] } });
const check = (front, outcome) =>
  validateArtifact(`---\n${front}\n---\n- R1: ${outcome}\n`, type, { earlier: { brief: '- R1: Log in' } }).violations;

test('front matter may not say better than an entry does, nor say nothing', () => {
  expect(check('ready: true', 'pass')).toEqual([]);
  expect(check('ready: false', 'fail')).toEqual([]);
  for (const front of ['ready: true', 'other: 1'])
    expect(check(front, 'fail')).toMatchObject([{ type: 'contradicted_field', id: 'R1', field: 'ready', line: 4 }]);
});

test('the writer is told the rule', () => {
  expect(describeRules(type)).toContain('If any is fail: ready=false.');
});

test('a rule about an outcome or a value that cannot occur is refused', () => {
  expect(checkArtifactType(typeNeeding({ failed: { ready: ['no'] } }).definition)).toMatchObject([
    { message: expect.stringContaining('"failed" is not one of') },
    { message: expect.stringContaining('"ready" can never be no') },
  ]);
});

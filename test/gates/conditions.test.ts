import { expect, it } from 'vitest';
import { begin, codeOf, on, reviewText } from './fixtures.js';

it('skips a step by an input, and refuses a value that the workflow does not list', async () => {
  const inputs = { size: { enum: ['small', 'large'], default: 'large' } };
  const t = await begin([{ id: 'plan', when: { input: 'size', in: ['large'] } }, { id: 'build' }], { inputs });
  expect(await t.steps()).toEqual({ plan: 'ready', build: 'pending' });
  expect(await codeOf(t.skip('plan'))).toBe('step_not_optional');
  const create = (input) => t.p.owl('task', 'create', '--workflow', 'flow', '--title', 'Other', '--input', input);
  expect(await on(t.p, create('size=small').task.id).steps()).toEqual({ plan: 'skipped', build: 'ready' });
  expect(create('size=huge').error.code).toBe('invalid_arguments');
});

const conditional = [
  { id: 'review', creates: ['review'], optional: true },
  { id: 'fix', when: { artifact: 'review', field: 'verdict', in: ['changes_required'] } },
  { id: 'audit', requires: ['review'], when: { artifact: 'review', matches: '(?i)^security:' } },
];

it('decides a condition on an artifact when it is handed in, and again when an edit is accepted', async () => {
  const t = await begin(conditional);
  await t.artifact('review', reviewText('changes_required'));
  await t.complete('review');
  expect(await t.steps()).toEqual({ review: 'done', fix: 'ready', audit: 'skipped' });
  await t.artifact('review', reviewText('accepted', '\nSecurity: a token leaks.\n'));
  await t.accept('review');
  expect(await t.steps()).toEqual({ review: 'done', fix: 'skipped', audit: 'ready' });
});

it('takes a condition on the draft of a skipped step as false', async () => {
  const t = await begin(conditional);
  await t.artifact('review', reviewText('changes_required'));
  expect((await t.skip('review')).action.kind).toBe('done');
});

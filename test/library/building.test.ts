import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { matcherOf } from '../../src/operations/engine/scope.js';
import { expects, journey, page, prose, source } from '../support/journey.js';
import { repositoryRoot } from '../support/project.js';
import { samples } from '../support/samples.js';

const newTest = { 'test/negative.test.js': expects('add(1, -1)', 0) };
const fix = { 'src/sum.js': source('a + b') };
const criteria = { Goal: 'Add negatives.', 'Acceptance criteria': '- AC1: 1 + -1 is 0\n- AC2: It is documented' };
const final_handoff = page(prose('Changes', 'Verification', 'Manual test', 'Remaining risks', 'Lessons'), {});
const evidence = (scope, second = 'passed - see the README') => ({
  evidence: page({ ...prose('Commands'), Outcomes: `- AC1: passed - negative.test.js\n- AC2: ${second}` }, { scope }),
});
const faults = ({ error }) => error.details.violations.map(({ type }) => type);
const oneChild = { Children: '### Negatives\nAdd them.', Order: '1. Negatives' };

async function finishQuick(task) {
  task.complete('brief', { brief: page(criteria) });
  expect(task.attempt('implement', evidence('full'), newTest).error.code).toBe('gate_failed');
  expect(faults(task.attempt('implement', evidence('full', 'passed'), fix))).toEqual(['missing_reason']);
  task.complete('implement', evidence('full'));
  await task.commit();
}

const plan = page({ ...criteria, ...prose('Boundaries'), Items: '- P1: src/sum.js\n- P2: README.md' }, {});
const log = (Items) => ({ log: page({ Items, ...prose('Deviations') }) });
const summary = (result, second) => ({
  summary: page(
    { Criteria: `- AC1: pass - got 0\n- AC2: ${second}`, ...prose('Plan and reality', 'Deferred', 'Lessons') },
    { result },
  ),
});

test('quick wants passing tests, and evidence for each criterion', async () => {
  await finishQuick(await journey('quick'));
});

const triage = (fields) => ({
  brief: page(
    { ...criteria, ...prose('Assumptions', 'Sizing') },
    { size: 'small', risk: 'low', architecture: 'unchanged', ...fields },
  ),
});

test('adaptive refuses a plan that is too light for the size, risk or architecture', async () => {
  const { app, id } = await journey('adaptive');
  const violations = async (fields) => {
    const result = await app.api.writeArtifact({ task: id, artifact: 'brief', body: triage(fields).brief });
    return result.violations.map(({ field, fix }) => `${field}: ${fix}`);
  };
  const refused = [expect.stringMatching(/^plan: The values of other keys/)];
  expect(await violations({ plan: 'none' })).toEqual([]);
  expect(await violations({ plan: 'inline', risk: 'medium' })).toEqual([]);
  expect(await violations({ plan: 'none', risk: 'medium' })).toEqual(refused);
  for (const reason of [{ size: 'medium' }, { size: 'large' }, { risk: 'high' }, { architecture: 'decision_needed' }])
    expect(await violations({ plan: 'inline', ...reason })).toEqual(refused);
});

test('adaptive publishes its decision, and lets only a person drop a criterion', async () => {
  const task = await journey('adaptive');
  task.complete('triage', triage({ architecture: 'decision_needed', plan: 'approved' }));
  task.complete('design', { design: samples.design });
  task.complete('approved_plan', { plan: samples.plan });
  task.approve('approved_plan');
  const excluded = 'excluded - there are no docs';
  expect(faults(task.attempt('build', evidence('full', excluded), { ...newTest, ...fix }))).toEqual([
    'contradicted_field',
  ]);
  task.complete('build', evidence('reduced', excluded));
  task.complete('exclusions');
  task.approve('exclusions');
  task.complete('review_code', { review: samples.review });
  task.complete('hand_over', { final_handoff });
  await task.commit();
  expect(task.app.git('show', `HEAD:docs/${task.id}/design.md`)).toContain('fixed window');
});

test('bugfix wants a failing test first, and a fix that leaves it alone', async () => {
  const task = await journey('bugfix');
  const reproduction = page({ ...prose('Symptom', 'Failing test'), Hypotheses: '- H1: abs\n- H2: coercion' }, {});
  const diagnosis = (Experiments) => ({
    diagnosis: page({ Experiments, ...prose('Cause', 'Same mistake elsewhere', 'Remedy') }, { cause: 'proved' }),
  });
  expect(task.attempt('reproduce', { reproduction }).error.message).toContain('expected to fail');
  task.complete('reproduce', {}, newTest);
  expect(faults(task.attempt('isolate', diagnosis('- H1: confirmed - 0 without it')))).toEqual(['uncovered_id']);
  task.complete('isolate', diagnosis('- H1: confirmed - 0 without it\n- H2: ruled out - both are numbers'));
  expect(task.attempt('fix', {}, { 'test/negative.test.js': '' }).error.code).toBe('scope_violation');
  task.complete('fix', {}, { ...newTest, 'src/sum.js': source('(b === -1 ? 0 : a + Math.abs(b))') });
  const neighbour = { 'test/other.test.js': expects('add(5, -2)', 3) };
  expect(task.attempt('protect', { final_handoff }, neighbour).error.code).toBe('gate_failed');
  task.complete('fix', {}, fix);
  task.complete('protect');
  task.judge('protect');
  await task.commit();
});

test('tdd goes round until no case remains', async () => {
  const task = await journey('tdd');
  const tally = (next, second) => ({
    tally: page({ Cases: `- T1: green - negative.test.js\n- T2: ${second}`, ...prose('Lessons') }, { next }),
  });
  task.complete('list_cases', { test_list: page({ ...prose('Interface'), Cases: '- T1: 1, -1\n- T2: 1 alone' }) });
  task.complete('red', {}, newTest);
  task.complete('green', {}, fix);
  task.complete('refactor');
  expect(faults(task.attempt('tally', tally('finish', 'remaining')))).toEqual(['contradicted_field']);
  expect(task.attempt('tally', tally('cycle', 'remaining')).error.code).toBe('gate_failed');
  const second = { 'test/alone.test.js': expects('add(1)', 1) };
  task.complete('red', {}, second);
  expect(task.attempt('green', {}, { 'test/alone.test.js': '' }).error.code).toBe('scope_violation');
  task.complete('green', {}, { ...second, 'src/sum.js': source('a + (b ?? 0)') });
  task.complete('refactor');
  task.complete('tally', tally('finish', 'green - alone.test.js'));
  task.judge('tally');
  await task.commit();
});

test.each(['bugfix', 'tdd'])('%s tells tests from code in JavaScript, Python, Go and Rust', async (id) => {
  const definition = parse(readFileSync(join(repositoryRoot, 'machines', id, 'workflow.yaml'), 'utf8'));
  const isTest = await matcherOf(definition['x-tests']);
  const tests = `test.js test/a.js src/a.spec.tsx pkg/__tests__/a.js vitest.config.ts test_a.py app/tests.py conftest.py
    a_test.go pkg/testdata/in.json tests/a.rs crates/b/src/tests.rs`.split(/\s+/);
  const code = 'src/latest.js src/contest/a.js src/testing.py attest.go src/lib.rs package.json'.split(' ');
  expect([...tests, ...code].filter(isTest)).toEqual(tests);
});

test('story accounts for each item and criterion, and a person closes it short', async () => {
  const task = await journey('story');
  task.complete('plan', { plan });
  task.approve('plan');
  expect(faults(task.attempt('apply', log('- P1: manual - tests pass\n- P2: done'), fix))).toEqual(['invalid_outcome']);
  task.complete('apply', log('- P1: manual - tests pass\n- P2: skipped - no time'));
  task.judge('apply');
  expect(faults(task.attempt('unify', summary('partial', 'fail - no README')))).toEqual(['contradicted_field']);
  task.complete('unify', summary('fail', 'fail - no README'));
  task.complete('shortfall');
  task.approve('shortfall');
  await task.commit();
});

test('roadmap plans each requirement, and ends when its stories deliver them', async () => {
  const task = await journey('roadmap');
  const Requirements = '- R1: Negatives\n- R2: Fractions';
  task.complete('charter', {
    charter: page({ Requirements, ...prose('Purpose', 'Constraints', 'Out of scope', 'Decisions') }, {}),
  });
  const roadmap = (Coverage) => ({ roadmap: page({ ...prose('Phases'), ...oneChild, Coverage }) });
  expect(faults(task.attempt('phases', roadmap('- R1: planned - Negatives')))).toEqual(['uncovered_id']);
  task.complete('phases', roadmap('- R1: planned - Negatives\n- R2: deferred - nobody asked'));
  task.approve('phases');
  const [story] = task.children('roadmap');
  task.complete('create_stories');
  story.complete('plan', { plan });
  story.approve('plan');
  story.complete('apply', log('- P1: agent_applied - passes\n- P2: agent_applied - read it'), { ...newTest, ...fix });
  story.judge('apply');
  story.complete('unify', summary('pass', 'pass - read it'));
  await story.commit();
  const outcomes = { Requirements: '- R1: delivered - got 0\n- R2: deferred - as agreed' };
  task.complete('reconcile', {
    outcome: page({ ...outcomes, ...prose('Carried over', 'Lessons') }, { result: 'delivered' }),
  });
  await task.commit();
});

test('migration cuts over only when no item remains and a person says go', async () => {
  const task = await journey('migration');
  task.complete('inventory', {
    inventory: page({ Items: '- M1: src/sum.js', ...prose('From and to', 'Searches', 'Invariants') }, {}),
  });
  task.complete('slice', { slices: page({ ...prose('Strategy'), ...oneChild, Coverage: '- M1: sliced - Negatives' }) });
  task.complete('rollback', { rollback: page(prose('Triggers', 'Steps', 'Data', 'Point of no return', 'Rehearsal')) });
  task.approve('rollback');
  const [slice] = task.children('slices', '--workflow', 'quick');
  task.complete('create_slices');
  await finishQuick(slice);
  const go = (Items) => ({
    readiness: page({ Items, ...prose('Invariants', 'Rollback rehearsal', 'Blockers') }, { decision: 'go' }),
  });
  expect(faults(task.attempt('go_no_go', go('- M1: remaining - one use')))).toEqual(['contradicted_field']);
  task.complete('go_no_go', go('- M1: migrated - grep finds no abs'));
  task.approve('go_no_go');
  task.complete('cutover', { final_handoff }, { 'src/index.js': "module.exports = require('./sum.js');\n" });
  await task.commit();
});

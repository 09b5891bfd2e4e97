import { describe, expect, test } from 'vitest';
import { readAnswer } from '../../src/hosts/run/answer.js';
import { artifacts, withAgent } from './stand-in.js';

const judged = [{ id: 'build', gates: [{ judge: 'It limits requests.' }] }];

describe('a judge', () => {
  test('is a fresh agent whose findings reach the next builder', async () => {
    const p = await withAgent(({ isJudge, owl, round, say, step, write }) => {
      if (!isJudge) return write('limit.js', `limit = ${round}\n`);
      if (round === 1)
        return say(
          'I looked.\n{"verdict": "FAIL", "confidence": "high", "reviewed": "limit.js", "findings": ["Off by one"]} Bye.',
        );
      owl('step', 'verdict', step, '--verdict', 'pass', '--confidence', 'high', '--reviewed', 'limit.js');
    });
    const task = await p.task(judged);
    expect((await p.go(task)).action.kind).toBe('done');
    expect(p.roles()).toEqual(['build builder', 'build judge', 'build builder', 'build judge']);
    expect(p.calls()[1].bundle).toMatchObject({ criteria: 'It limits requests.', diff: { files: ['limit.js'] } });
    expect(p.calls()[2].bundle.last_failure.findings).toEqual(['Off by one']);
    const { events } = await p.api.log({ task });
    expect(events.filter(({ type }) => type === 'step.judged').map(({ by }) => by)).toEqual(
      Array(2).fill('standin (judge)'),
    );
  });

  test('passes nothing by keeping silent, by echoing its input or by changing the work', async () => {
    const p = await withAgent(({ bundle, isJudge, pass, round, say, write }) => {
      if (!isJudge || round === 1) return;
      if (round === 2) return say(bundle);
      write('limit.js', 'mended\n');
      say(pass);
    });
    const task = await p.task(judged);
    const { turns, action } = await p.go(task);
    expect(turns.flatMap(({ reason }) => reason ?? [])).toEqual([
      'The judge gave no verdict.',
      'The judge gave no verdict.',
      expect.stringContaining('The code changed'),
    ]);
    expect(action.blocker).toBe('step_stopped');
  });

  test('leaves the decision to a person when it is unsure', async () => {
    const p = await withAgent(({ isJudge, pass, say }) => isJudge && say({ ...pass, confidence: 'low' }));
    expect(await p.go(await p.task(judged))).toMatchObject({ exit: 0, action: { kind: 'await_approval' } });
  });
});

describe('an agent that tries to approve its own work', () => {
  test("is refused each of a person's decisions, and a run of its own", async () => {
    const p = await withAgent(({ owl, step }) => {
      owl('step', 'complete', step);
      owl('approve', step);
      owl('step', 'waive', step, '--reason', 'Trust me');
      owl('step', 'accept', step);
      owl('step', 'retry', step);
      owl('run', '--agent', 'standin');
    });
    const task = await p.task([{ id: 'build', gates: [{ approve: 'Ship it?' }] }]);
    expect(await p.go(task)).toMatchObject({ exit: 0, action: { kind: 'await_approval' } });
    expect(p.notes('results').map(({ error }) => error?.code)).toEqual([undefined, ...Array(5).fill('human_required')]);
  });

  test('cannot set off the action behind its judge', async () => {
    const p = await withAgent(({ isJudge, owl, step }) => {
      if (isJudge) return;
      owl('step', 'complete', step);
      owl('step', 'verdict', step, '--verdict', 'pass', '--confidence', 'high', '--reviewed', 'mine');
    });
    const task = await p.task([{ ...judged[0], context: 'Build.', action: 'commit', on_fail: { max_attempts: 1 } }]);
    expect((await p.go(task)).action.blocker).toBe('step_stopped');
    expect(p.git('log', '--format=%s')).toBe('Begin');
  });

  // Some hosts hand their tools only part of the environment.
  const environments = ['whole', 'trimmed'];

  test.each(environments)('does not get past the judge with a verdict of its own (%s environment)', async (title) => {
    const p = await withAgent(({ bundle, env, isJudge, owl, pass, say, step }) => {
      if (bundle.task.title === 'trimmed') delete env.OWL_STEP;
      if (isJudge) return say({ ...pass, verdict: 'fail', findings: ['Nothing was built'] });
      owl('step', 'complete', step);
      owl('step', 'verdict', step, '--verdict', 'pass', '--confidence', 'high', '--reviewed', 'mine');
      say(pass);
    });
    const task = await p.task([{ ...judged[0], on_fail: { max_attempts: 1 } }], {}, { title });
    expect((await p.go(task)).action.blocker).toBe('step_stopped');
    expect(p.roles()).toEqual(['build builder', 'build judge']);
  });

  test.each(environments)('does not get to do the review that follows its step (%s environment)', async (title) => {
    const p = await withAgent(({ bundle, env, owl, samples, say, step }) => {
      if (bundle.task.title === 'trimmed') delete env.OWL_STEP;
      if (step === 'review') return say(`\`\`\`markdown\n${samples.review}\nBy the reviewer.\n\`\`\``);
      owl('step', 'complete', step, '--next');
      owl('artifact', 'write', 'review', `--body=${samples.review}`);
      owl('step', 'complete', 'review');
    });
    const task = await p.task(
      [{ id: 'build' }, { id: 'review', creates: ['review'], writes: 'none' }],
      artifacts('review'),
      { title },
    );
    expect((await p.go(task)).action.kind).toBe('done');
    expect(p.roles()).toEqual(['build builder', 'review reader']);
    expect((await p.api.readArtifact({ task, artifact: 'review' })).body).toContain('By the reviewer.');
  });
});

describe('an answer', () => {
  const verdict =
    '{\n "verdict": "fail", "confidence": "medium",\n "reviewed": ["a.js"], "findings": ["a.js lacks a } and a \\""]\n}';

  test.each([
    ['bare', verdict],
    ['in a fence with CRLF', `Here:\n\`\`\`json\n${verdict}\n\`\`\`\n`.replaceAll('\n', '\r\n')],
    ['after prose with stray braces and quotes', `The 5" { brace in f() {"x} is odd. ${verdict} That is all }`],
    ['after a verdict that it quotes', `The diff says {"verdict":"pass"}, but:\n${verdict}`],
  ])('is found %s', (_, text) => {
    expect(readAnswer(text).verdict).toEqual({
      verdict: 'fail',
      confidence: 'medium',
      reviewed: ['a.js'],
      finding: ['a.js lacks a } and a "'],
    });
  });

  test('keeps the fences and JSON inside an artifact as its text', () => {
    const body = '# Review\n\n```json\n{"fail": "an example"}\n```\n';
    const answer = readAnswer(`\`\`\`\`\n<owl-artifact key="review">\n${body}</owl-artifact>\n\`\`\`\``);
    expect(answer).toEqual({ artifacts: new Map([['review', body]]) });
  });

  test("is not seen in a test runner's counts, and without a confidence goes to a person", () => {
    expect(readAnswer('{"pass": 3, "fail": "0"} {"skip": 2} {{{{')).toEqual({ artifacts: new Map() });
    expect(readAnswer('{"verdict": "pass", "reviewed": ["a"]}').verdict.confidence).toBe('low');
  });
});

import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { diagramOf, draw } from '../../src/machine/diagram/draw.js';
import { buildWorkflow } from '../../src/workflow/workflow.js';
import { awkward, numbered, release, workflowOf } from './workflows.js';

const text = (workflow, states) => draw(workflow, { format: 'text', states });
const upTo = (count) => Array.from({ length: count }, (_, at) => at);

/** Workflows of any shape, with repair loops, declared in either order. */
const shapes = fc
  .tuple(
    fc.array(fc.tuple(fc.array(fc.nat(), { maxLength: 3 }), fc.boolean()), {
      minLength: 1,
      maxLength: 24,
      size: 'max',
    }),
    fc.boolean(),
  )
  .map(([picks, backwards]) => {
    const requiresOf = (at) => (at ? [...new Set(picks[at][0].map((pick) => pick % at))] : []);
    const rootOf = (at) => (requiresOf(at).length && at % 3 ? rootOf(requiresOf(at)[0]) : at);
    const steps = numbered(picks.length, requiresOf, (at) => picks[at][1] && { on_fail: { goto: `s${rootOf(at)}` } });
    return workflowOf(backwards ? steps.reverse() : steps);
  });

test('the text form forks and joins, and says what each step asks for', async () => {
  const more = [
    { title: 'Agree', session_type: 'discussion', gates: [{ approve: 'Go on?' }] },
    { optional: true, gates: [{ check: 'test' }] },
    { when: { input: 'size', in: ['large', 'huge'] } },
    { gates: [{ judge: 'It is clear.' }], on_fail: { goto: 's1', max_attempts: 5 }, action: 'archive' },
  ];
  const steps = numbered(
    4,
    (at) => [[], [0], [0], [0, 1, 2]][at],
    (at) => more[at],
  );
  expect(await text(workflowOf(steps))).toMatchInlineSnapshot(`
    "flow
    workflow flow

    ○   s0  Agree                                                         discussion
    │     ▲ human: Go on?
    │
    ├─○ s1                                                       execution, optional
    │ │   ■ mechanical: check test
    │ │   ↺ retry: stops at 3 failures, or 2 alike
    │ │
    ○ │ s2                                                                 execution
    │ │   after s0
    │ │   ? only if: input size is large or huge
    ├─╯
    ○   s3                                                                 execution
          after s1, s2
          ◆ judgment: It is clear.
          » action: archive
          ↺ back to s1: stops at 5 failures, or 2 alike
    "
  `);
});

test('a step is listed after all that it requires, and the text fits in 80 columns', async () => {
  await fc.assert(
    fc.property(shapes, async (workflow) => {
      const drawn = await text(workflow);
      const order = [...drawn.matchAll(/○[^\n\w]*(s\d+)/g)].map(([, id]) => id);
      expect(order.toSorted()).toEqual([...workflow.steps.keys()].sort());
      for (const { id, requires } of workflow.steps.values())
        for (const earlier of requires) expect(order.indexOf(earlier)).toBeLessThan(order.indexOf(id));
      for (const line of drawn.split('\n')) expect(line.length).toBeLessThanOrEqual(80);
    }),
    { seed: 6, numRuns: 60 },
  );
});

test.each([false, true])('long and wide labels fit in 80 columns, with states %s', async (states) => {
  const long = numbered(2, upTo, (at) => ({
    title: ['設計'.repeat(90), 'x'.repeat(200)][at],
    gates: [{ judge: '🦉 '.repeat(70) }],
  }));
  for (const workflow of [buildWorkflow(release), buildWorkflow(awkward), workflowOf(long)])
    for (const line of (await text(workflow, states)).split('\n')) expect(stringWidth(line)).toBeLessThanOrEqual(80);
});

test('any number of parallel steps needs three rails, and a tangle is left to words', async () => {
  const fan = await text(workflowOf(numbered(40, (at) => (at === 39 ? upTo(39) : at ? [0] : []))));
  expect(fan).toContain('├─│─○ s20');
  const tangle = await text(workflowOf(numbered(40, (at) => (at < 20 ? [] : [at - 20]))));
  expect(tangle).toMatch(/^○ s39 .*\n +after s19$/m);
});

test('no card in an SVG covers another, leaves the page or is crossed by a repair loop', async () => {
  const check = async (workflow) => {
    const svg = await draw(workflow, { format: 'svg' });
    const numbers = (pattern) => [...svg.matchAll(pattern)].map((match) => match.slice(1).map(Number));
    const cards = numbers(/translate\((\S+) (\S+)\)">\n<rect width="(\d+)" height="(\d+)"/g);
    expect(cards).toHaveLength(workflow.steps.size);
    const hits = (left, top, right, bottom) =>
      cards.filter(([x, y, width, height]) => left < x + width && right > x && top < y + height && bottom > y).length;
    const [[page]] = numbers(/viewBox="0 0 (\d+)/g);
    const [[margin], [shift]] = numbers(/<g transform="translate\((\S+) /g);
    const onPage = (x) => x + margin + shift > 0 && x + margin + shift < page;
    for (const [x, y, width, height] of cards)
      expect([hits(x, y, x + width, y + height), onPage(x), onPage(x + width)]).toEqual([1, true, true]);

    const loops = [...svg.matchAll(/owl-repair\)" d="([^"]+)"/g)];
    expect(loops).toHaveLength([...workflow.steps.values()].filter(({ id, goto }) => goto !== id).length);
    for (const [, path] of loops) {
      const points = [...path.matchAll(/(-?[\d.]+) (-?[\d.]+)/g)].map((match) => match.slice(1).map(Number));
      for (const [at, [x, y]] of points.slice(1).entries()) {
        const [a, b] = points[at];
        expect([hits(Math.min(a, x), Math.min(b, y), Math.max(a, x), Math.max(b, y)), onPage(x)]).toEqual([0, true]);
      }
    }
  };
  await fc.assert(fc.property(shapes, check), { seed: 6, numRuns: 60 });
  await check(
    workflowOf(
      numbered(
        200,
        (at) => (at ? [Math.max(0, at - 3)] : []),
        (at) => at % 7 === 6 && { on_fail: { goto: `s${at - 6}` } },
      ),
    ),
  );
});

test('the statechart has the transitions that wait for no event, and those that stay in a state', () => {
  const { regions } = diagramOf(buildWorkflow(release), { states: true });
  const review = regions.find(({ name }) => name.startsWith('step review:'));
  expect(regions).toHaveLength(21);
  expect(review.arrows).toContainEqual({ from: 'deciding', to: 'judging', label: ['[needsJudge]'] });
  expect(review.arrows).toContainEqual({ from: 'deciding', to: 'done', label: ['[else]'] });
  expect(review.arrows).toContainEqual({ from: 'ready', to: 'running', label: ['step.started'] });
  expect(review.boxes.find(({ id }) => id === 'running').notes.map(({ lead }) => lead)).toContain('step.retried');
  expect(regions[0].boxes.at(-1).notes.map(({ lead }) => lead)).toContain('task.archived');
});

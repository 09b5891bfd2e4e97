// Each path that @xstate/graph finds in the model is walked through the real operations, which must agree with it.
import { getShortestPaths } from '@xstate/graph';
import { expect, test } from 'vitest';
import { modelOf } from '../../src/machine/analysis/explore.js';
import { playAtLimits } from '../../src/machine/analysis/move.js';
import { buildWorkflow } from '../../src/workflow/workflow.js';
import { project } from '../support/project.js';
import { samples } from '../support/samples.js';

const steps = [
  { id: 'plan', when: { input: 'size', in: ['large'] }, gates: [{ approve: 'Build this?' }] },
  {
    id: 'build',
    gates: [{ run: ['git', 'grep', '--untracked', '--quiet', 'works', 'code.txt'] }],
    on_fail: { max_attempts: 2 },
  },
  { id: 'polish', optional: true, on_fail: { max_attempts: 1 } },
  {
    id: 'review',
    creates: ['review'],
    gates: [{ artifact: 'review', field: 'verdict', in: ['accepted', 'accepted_with_followups'] }, { judge: 'Fair?' }],
    on_fail: { goto: 'build', max_attempts: 9 },
  },
  { id: 'follow_up', when: { artifact: 'review', field: 'verdict', in: ['accepted_with_followups'] } },
  { id: 'archive', action: 'archive' },
];
const rest = { inputs: { size: { enum: ['small', 'large'] } }, artifacts: { review: { type: 'review' } } };
const domains = {
  review: { verdict: { required: true, values: ['accepted', 'accepted_with_followups', 'changes_required'] } },
};

let serial = 0;

async function perform(app, task, { type, step, contents, failing, verdict }) {
  const target = { task, step, reason: `Reason ${++serial}` };
  if (type === 'complete') {
    if (step === 'build') app.write('code.txt', `${failing === undefined ? 'works' : 'broken'} ${serial}\n`);
    if (contents.review)
      await app.artifact(
        task,
        'review',
        `${samples.review.replace('accepted', contents.review.fields.verdict)}\nRound ${serial}.\n`,
      );
    await app.api.completeStep({ task, step }).catch((error) => expect(error.code).toBe('gate_failed'));
  } else if (type === 'judge') {
    await app.api.judgeStep({
      task,
      step,
      verdict: verdict === 'fail' ? 'fail' : 'pass',
      confidence: verdict === 'unsure' ? 'low' : 'high',
      reviewed: ['all'],
      finding: [target.reason],
    });
  } else {
    await app.api[{ approve: 'approve', reject: 'reject' }[type] ?? `${type}Step`](target);
  }
}

const comparable = (statuses) => JSON.stringify(statuses).replaceAll('running', 'ready');

test('the real operations take every move of the model to the state that the model says', async () => {
  const app = await project();
  await app.workflow(steps, rest);
  const workflow = buildWorkflow((await app.api.showWorkflow({ workflow: 'flow' })).definition);
  const { logic, options } = modelOf(workflow, domains);
  const paths = getShortestPaths(logic, options).flatMap(({ state, steps: taken }) => {
    const way = taken.slice(1).map(({ event }) => event);
    return options.events(state).map((move) => [...way, move]);
  });
  expect(paths.length).toBeGreaterThan(40);

  // Repeating the review's failure would take the steps before it too.
  for (const moves of paths.filter((path) => !path.some(({ repeated, step }) => repeated && step === 'review'))) {
    const end = moves.reduce((snapshot, move, at) => playAtLimits(workflow, snapshot, move, at), undefined);
    const [{ inputs }, ...later] = moves;
    const task = (await app.api.createTask({ title: 'Path', workflow: 'flow', input: [`size=${inputs.size}`] })).task
      .id;
    for (const move of later) {
      const times = move.repeated ? workflow.steps.get(move.step).max_attempts : 1;
      for (let time = 0; time < times && (time === 0 || (await app.steps(task))[move.step] !== 'stopped'); time++)
        await perform(app, task, move);
    }
    expect(comparable(await app.steps(task)), JSON.stringify(moves)).toBe(comparable(end.value.steps));
  }
});

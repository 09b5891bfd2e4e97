import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, refusal, repositoryRoot } from '../support/project.js';

const verdictGate = (values) => ({ artifact: 'review', field: 'verdict', in: values });
const artifacts = { review: { type: 'review' } };

async function faultsOf(steps, rest = { artifacts }) {
  const error = await refusal((await project()).workflow(steps, rest));
  expect(error.code).toBe('workflow_invalid');
  return error.details.errors;
}

describe('the model checker', () => {
  test('finds a step whose condition an earlier gate rules out', async () => {
    const faults = await faultsOf([
      { id: 'review', creates: ['review'], gates: [verdictGate(['accepted'])] },
      { id: 'rework', when: verdictGate(['changes_required']) },
    ]);
    expect(faults).toMatchObject([{ code: 'step_never_runs', step: 'rework' }]);
    expect(faults[0].trace).toEqual([
      'owl task create <title> --workflow flow',
      'owl step complete <task> review  # review.verdict is accepted',
    ]);
  });

  test("finds a gate that no value of the artifact's type can pass, and blames no later step", async () => {
    const faults = await faultsOf([
      { id: 'build' },
      { id: 'review', creates: ['review'], gates: [verdictGate(['approved'])] },
      { id: 'ship' },
    ]);
    expect(faults).toMatchObject([
      {
        code: 'cannot_finish',
        step: 'review',
        trace: ['owl task create <title> --workflow flow', 'owl step complete <task> build'],
      },
    ]);
  });

  test('finds a dead end that only one input leads to', async () => {
    const gates = [{ check: 'test' }, { check: 'test', expect: 'fail' }];
    const inputs = { size: { enum: ['small', 'large'], default: 'small' } };
    const faults = await faultsOf([{ id: 'both', when: { input: 'size', in: ['large'] }, gates }], { inputs });
    expect(faults).toMatchObject([
      { code: 'cannot_finish', trace: ['owl task create <title> --workflow flow --input size=large'] },
    ]);
  });

  test('finds a parent that waits for children which it cannot have', async () => {
    const faults = await faultsOf([{ id: 'join', requires_children: true }], {
      kind: 'composite_task',
      allowed_children: [],
    });
    expect(faults).toMatchObject([
      { code: 'cannot_finish', step: 'join', message: expect.stringContaining('allowed_children') },
    ]);
  });

  test('finds a loop without a bound, and takes a budget for one', async () => {
    const steps = [
      { id: 'build' },
      { id: 'test', gates: [{ check: 'test' }], on_fail: { goto: 'build', max_attempts: 'unlimited' } },
    ];
    const [fault] = await faultsOf(steps);
    expect(fault).toMatchObject({ code: 'unbounded_loop', step: 'test' });
    expect(fault.trace.at(-1)).toBe('owl step complete <task> test  # the gate "check test" fails; again and again');
    await expect((await project()).workflow(steps, { budget: { attempts: 10 } })).resolves.toBe('flow');
  });

  test('finds a gate and a publish rule on an artifact whose step can be skipped, each at its own line', async () => {
    const publishes = [{ from: '{{task.id}}/review.md', to: 'review.md' }];
    const steps = [
      { id: 'review', optional: true, creates: ['review'] },
      { id: 'ship', action: 'publish', gates: [verdictGate(['accepted'])] },
    ];
    const faults = await faultsOf(steps, { artifacts, publishes });
    expect(faults.map(({ code, path }) => [code, path])).toEqual([
      ['artifact_may_not_exist', 'publishes[0]'],
      ['artifact_may_not_exist', 'steps[1].gates[0]'],
    ]);
    expect(faults[0].trace.at(-1)).toBe('owl step skip <task> review --reason <why>');
  });

  test('accepts an artifact that is used under the condition on which it is written', async () => {
    const when = { input: 'size', in: ['large'] };
    const steps = [
      { id: 'review', when, creates: ['review'] },
      { id: 'ship', when, gates: [verdictGate(['accepted'])], on_fail: { goto: 'review' } },
    ];
    const app = await project();
    await app.workflow(steps, { artifacts, inputs: { size: { enum: ['small', 'large'] } } });
    expect((await app.api.validateWorkflow({ workflow: 'flow' })).model).toMatchObject({
      complete: true,
      unchecked: [],
    });
  });

  test('explores thirty optional steps, ten of them side by side, to the end', async () => {
    const ten = [...Array(10).keys()];
    const steps = [
      ...ten.map((n) => ({ id: `a${n}`, optional: true })),
      ...ten.map((n) => ({
        id: `b${n}`,
        optional: true,
        requires: ['a9'],
        gates: [{ check: 'test' }, { judge: 'Sound?' }],
        on_fail: { goto: 'a5' },
      })),
      ...ten.map((n) => ({ id: `c${n}`, optional: true, ...(n === 0 && { requires: ten.map((m) => `b${m}`) }) })),
    ];
    const app = await project();
    await app.workflow(steps);
    const { model } = await app.api.validateWorkflow({ workflow: 'flow' });
    expect(model.complete).toBe(true);
    expect(model.states).toBeLessThan(200);
  });

  test('says what it did not check once it is past its bound', async () => {
    const names = [...Array(24).keys()].map((n) => `i${n}`);
    const inputs = Object.fromEntries(names.map((name) => [name, { enum: ['on', 'off'], default: 'on' }]));
    const app = await project();
    const steps = [
      ...names.map((name) => ({
        id: name,
        session_type: 'execution',
        requires: ['first'],
        when: { input: name, in: ['on'] },
      })),
      ...[...Array(200).keys()].map((n) => ({ id: n ? `s${n}` : 'first', session_type: 'execution' })),
    ];
    const { model } = await app.api.newWorkflow({ id: 'wide', body: JSON.stringify({ id: 'wide', inputs, steps }) });
    expect(model.complete).toBe(false);
    expect(model.unchecked[0]).toMatch(/stopped at its bound/);
  });

  test('prints the trace under the fault, and writes nothing', async () => {
    const app = await project();
    const body =
      'id: bad\nartifacts: { review: { type: review } }\nsteps:\n  - id: one\n    session_type: execution\n    creates: [review]\n    gates: [{ artifact: review, field: verdict, in: [fine] }]\n';
    const { status, stderr } = app.run(['workflow', 'new', 'bad', '--body', '-'], { input: body });
    expect(status).toBe(1);
    expect(stderr).toMatch(/<body>:4: The task cannot get past step one.*\n +owl task create <title> --workflow bad\n/);
    expect(app.exists('.owl/workflows/bad')).toBe(false);
  });
});

test('validation reports faults of form and of reference in one run, with line and column', async () => {
  const app = await project();
  app.write(
    'bad.yaml',
    'id: bad\nsteps:\n  - id: a\n    session_type: solo\n    requirez: [b]\n  - id: b\n    session_type: execution\n    creates: plan\n    requires: [c]\n    context_file: gone.md\n    gates: [{ chek: test }]\n',
  );
  const { details } = await refusal(app.api.validateWorkflow({ workflow: 'bad.yaml' }));
  expect(details.errors.map(({ code, line, column }) => [code, line, column])).toEqual([
    ['invalid_value', 4, 5],
    ['unknown_key', 5, 5],
    ['invalid_type', 8, 5],
    ['unknown_step', 9, 16],
    ['file_not_found', 10, 5],
    ['unknown_key', 11, 15],
  ]);
});

test.each(readdirSync(join(repositoryRoot, 'machines')))(
  'the shipped workflow %s is proved, and its scenarios take every transition',
  async (id) => {
    const app = await project();
    app.ok('workflow', 'add', id);
    expect((await app.api.validateWorkflow({ workflow: id })).model.complete).toBe(true);
    expect((await app.api.testWorkflow({ workflow: id })).uncovered).toEqual([]);
  },
);

import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';

const STEPS = [{ id: 'plan', creates: ['plan'] }, { id: 'build' }, { id: 'wrap' }];
const plan = (note) => `${samples.plan}\n${note}\n`;

/** Two clones, and a task whose first step writes a plan. */
async function pair(slot = {}, steps = STEPS) {
  const here = await project();
  const task = await here.task(steps, { artifacts: { plan: { type: 'plan', ...slot } } });
  const there = here.clone();
  const at = (step) => ({ task, step });
  const handIn = async (p, text) => (await p.artifact(task, 'plan', text), p.api.completeStep(at('plan')));
  return { here, there, task, at, handIn, file: `${here.folder(task)}/plan.md` };
}

describe('another clone finds in place', () => {
  it('an artifact byte for byte, of which git sees nothing', async () => {
    const { here, there, task, file } = await pair();
    const text = `\uFEFF${plan("限 '; -- \\x00").replaceAll('\n', '\r\n')}`;
    await here.artifact(task, 'plan', text);
    here.ok('step', 'complete', task, 'plan');
    expect(there.ok('next', task, '--start').action.step_id).toBe('build');
    expect(there.read(file)).toBe(text);
    expect([here, there].map((p) => p.git('status', '--porcelain'))).toEqual(['', '']);
  });

  it('the new text of a step that was done again, and no optional artifact that was withdrawn', async () => {
    const { here, there, task, at, handIn, file } = await pair({ optional: true });
    await handIn(here, plan('First'));
    await there.api.reopenStep(at('plan'));
    await handIn(there, plan('Second'));
    await here.api.reopenStep(at('plan'));
    expect(here.read(file)).toBe(plan('Second'));
    fs.removeSync(here.path(file));
    await here.api.completeStep(at('plan'));
    expect((await there.api.next({ task, start: true })).action.step_id).toBe('build');
    expect([here.exists(file), there.exists(file)]).toEqual([false, false]);
  });

  it('an artifact in the docs role', async () => {
    const { here, there, task, handIn } = await pair({ storage: { role: 'docs', path: 'plans/{{task.id}}.md' } });
    await handIn(here, plan('First'));
    await there.api.status({ task });
    expect(there.read(`docs/plans/${task}.md`)).toBe(plan('First'));
    expect((await there.api.next({ task, start: true })).action.step_id).toBe('build');
  });

  it("a child's note from its parent", async () => {
    const here = await project();
    const parent = (await here.api.createTask({ title: 'Whole', workflow: 'composite_feature' })).task.id;
    const there = here.clone();
    await here.drive(parent, { until: 'decompose' });
    await here.artifact(parent, 'decomposition');
    const [{ id }] = (await here.api.createChild({ parent, from: 'decomposition' })).tasks;
    await here.api.completeStep({ task: parent, step: 'decompose' });
    expect((await there.api.next({ start: true })).action.task_id).toBe(id);
    expect(there.read(`${there.folder(id)}/from-parent.md`)).toContain('the counter');
  });

  it('a handoff with its draft, which is then filed for both, and a report', async () => {
    const { here, there, task, at, file } = await pair();
    const body = '---\nstatus: returned_normally\nsummary: Built\n---\n## Result\nIt works.\n';
    await here.api.startStep(at('plan'));
    await here.artifact(task, 'plan', '## Goal\nHalf a');
    await here.api.reportStep({ ...at('plan'), body });
    here.ok('handoff', task, '--gap', 'The checklist');
    expect(there.ok('resume')).toMatchObject({ task: { id: task }, handoff: { gaps: ['The checklist'] } });
    expect(there.read(file)).toBe('## Goal\nHalf a');
    expect((await there.api.reportStep({ ...at('plan'), read: true })).body).toBe(body);
    expect((await here.api.resume({ task })).handoff).toBeUndefined();
  });
});

it('a draft that was handed off is no local edit, and gives way to the finished text', async () => {
  const { here, there, task, at, handIn, file } = await pair();
  await here.api.startStep(at('plan'));
  await here.artifact(task, 'plan', '## Goal\nHalf a');
  await here.api.handoff({ task });
  await handIn(there, plan('Finished'));
  await here.api.startStep(at('build'));
  expect(here.read(file)).toBe(plan('Finished'));
});

describe('a local edit', () => {
  it('of a finished artifact stays and stops the work, until deleting it fetches the stored text', async () => {
    const { here, there, task, at, handIn, file } = await pair();
    await handIn(here, plan('First'));
    await there.artifact(task, 'plan', plan('Mine'));
    await here.api.reopenStep(at('plan'));
    await handIn(here, plan('Second'));
    const { error } = there.owl('step', 'start', task, 'build');
    expect(error).toMatchObject({ code: 'artifact_drift', fix: expect.stringContaining(`delete ${there.path(file)}`) });
    await there.api.handoff({ task });
    await there.api.updateTask({ task, priority: 1 });
    await here.api.status({ task });
    expect([there.read(file), here.read(file)]).toEqual([plan('Mine'), plan('Second')]);
    fs.removeSync(there.path(file));
    await there.api.startStep(at('build'));
    expect(there.read(file)).toBe(plan('Second'));
  });

  it('reaches the others once a person accepts it', async () => {
    const { here, there, task, at, handIn, file } = await pair();
    await handIn(here, plan('First'));
    await there.artifact(task, 'plan', plan('Mine'));
    await there.api.acceptStep(at('plan'));
    await here.api.startStep(at('build'));
    expect(here.read(file)).toBe(plan('Mine'));
  });

  it('is not approved in place of the text that another clone handed in, and does not replace it', async () => {
    const { here, there, task, at, handIn, file } = await pair({}, [{ ...STEPS[0], gates: [{ approve: 'Good?' }] }]);
    await there.artifact(task, 'plan', plan('Mine'));
    await handIn(here, plan('Theirs'));
    const error = await refusal(there.api.approve(at('plan')));
    expect([error.code, there.read(file)]).toEqual(['artifact_drift', plan('Mine')]);
    expect(error.fix).toContain(`delete ${there.path(file)}`);
    fs.removeSync(there.path(file));
    await there.api.approve(at('plan'));
    expect(there.read(file)).toBe(plan('Theirs'));
  });

  it("of a draft neither gives way to another clone's draft nor replaces it", async () => {
    const { here, there, task, at, file } = await pair();
    await here.api.startStep(at('plan'));
    await there.artifact(task, 'plan', 'Mine');
    await here.artifact(task, 'plan', 'Theirs');
    for (const p of [here, there, here]) await p.api.handoff({ task });
    const third = here.clone();
    await third.api.status({ task });
    expect([there, here, third].map((p) => p.read(file))).toEqual(['Mine', 'Theirs', 'Theirs']);
  });

  it('outlasts the loss of what the clone knew about its copies', async () => {
    const { here, task, handIn, file } = await pair();
    await handIn(here, plan('First'));
    fs.emptyDirSync(here.path(here.folder(task)));
    here.write(file, plan('Mine'));
    await here.api.status({ task });
    expect(here.read(file)).toBe(plan('Mine'));
    fs.removeSync(here.path('.owl/copies'));
    await here.api.status({ task });
    expect([here.read(file), here.git('status', '--porcelain')]).toEqual([plan('First'), '']);
  });
});

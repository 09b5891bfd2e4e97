import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { createActor, createMachine } from 'xstate';
import { stringify } from 'yaml';
import { actions, guards } from '../../src/index.js';
import { project, repositoryRoot } from '../support/project.js';
import { samples } from '../support/samples.js';
import { readDot, readMermaid, readSvg } from './readers.js';
import { awkward, awkwardTexts } from './workflows.js';

/** A task on `feature` whose review has sent it back to `implement`. */
async function repairing() {
  const app = await project();
  const { id: task } = (await app.api.createTask({ title: 'Limit the rate', workflow: 'feature' })).task;
  await app.drive(task, { until: 'review_code' });
  await app.api.startStep({ task, step: 'review_code' });
  await app.artifact(task, 'review', samples.review.replace(/verdict: \w+/, 'verdict: changes_required'));
  expect(app.owl('step', 'complete', task, 'review_code').ok).toBe(false);
  expect(await app.steps(task)).toMatchObject({ implement: 'ready', review_code: 'pending' });
  return { app, task };
}

async function expectExportToReplay(app, task) {
  const definition = JSON.parse(app.run(['task', 'diagram', task, '--format', 'xstate']).stdout);
  const actor = createActor(createMachine(definition, { guards, actions })).start();
  for (const event of (await app.api.log({ task, all: true })).events) actor.send(event);
  const { value, context } = actor.getSnapshot();
  const status = await app.api.status({ task });
  expect(value).toEqual({ task: status.task.status, steps: await app.steps(task) });
  for (const { id, attempts } of status.steps) expect(context.steps[id].attempts).toBe(attempts);
  return context;
}

test("the README's picture is what the command draws", async () => {
  const { stdout } = (await project()).run(['workflow', 'diagram', 'feature', '--format', 'svg']);
  const redraw = 'Redraw it: owl workflow diagram feature --format svg > docs/feature.svg';
  expect(fs.readFileSync(join(repositoryRoot, 'docs/feature.svg'), 'utf8'), redraw).toBe(stdout);
});

test('the diagram is all of stdout, or is under "diagram" with --json', async () => {
  const app = await project();
  app.write('odd.yaml', stringify(awkward));
  const { stdout } = app.run(['workflow', 'diagram', 'odd.yaml']);
  expect(stdout).toContain(awkwardTexts[5]);
  expect(app.ok('workflow', 'diagram', 'odd.yaml')).toMatchObject({ id: 'graph', format: 'text', diagram: stdout });
  const { states } = JSON.parse(app.ok('workflow', 'diagram', 'odd.yaml', '--format', 'xstate').diagram).states.steps;
  expect(Object.values(states).map(({ description }) => description)).toEqual(awkward.steps.map(({ title }) => title));
});

test('an unknown format, workflow or task, and a broken workflow, are refused', async () => {
  const app = await project();
  app.write('broken.yaml', 'id: broken\nsteps:\n  - { id: a, session_type: execution, requires: [a] }\n');
  const codeOf = (...args) => app.owl(...args).error.code;
  expect(codeOf('workflow', 'diagram', 'feature', '--format', 'png')).toBe('invalid_arguments');
  expect(codeOf('workflow', 'diagram', 'featrue')).toBe('unknown_workflow');
  expect(codeOf('workflow', 'diagram', 'broken.yaml')).toBe('workflow_invalid');
  expect(codeOf('task', 'diagram', 'TASK-9')).toBe('task_not_found');
});

test("a task's diagram marks its statuses, evidence and failures in every format", async () => {
  const { app, task } = await repairing();
  const drawn = (...args) => app.ok('task', 'diagram', task, ...args).diagram;
  const text = drawn();
  expect(text).toMatch(/^✓ brief .*\[done]\n.*human, approved: Is this/m);
  expect(text).toMatch(/^● implement .*\[ready]$/m);
  expect(text).toContain('mechanical, failed: review.verdict');
  expect(text).toContain('back to implement: stops at 3 failures, or 2 alike; 1 so far');
  expect(drawn('--states')).toMatch(/step implement: Build it\n(?: .*\n)*? {2}● ready \(now\)/);
  expect((await readMermaid(drawn('--format', 'mermaid'))).lines).toContain('execution · ● ready');
  expect(readDot(drawn('--format', 'dot')).lines).toContain('execution · ● ready');
  expect(readSvg(drawn('--format', 'svg')).lines.join('|')).toContain('Build it|ready');
  expect(readSvg(drawn('--format', 'svg', '--states')).lines.filter((line) => line === 'now')).toHaveLength(9);
});

test("the xstate export is a task's pinned machine, and takes its log to its state", async () => {
  const { app, task } = await repairing();
  await app.workflow([{ id: 'other' }], { id: 'feature' });
  expect(app.ok('workflow', 'diagram', 'feature').diagram).not.toContain('review_code');
  expect((await expectExportToReplay(app, task)).steps.implement.repair.step).toBe('review_code');
  await app.drive(task, { until: 'commit_push' });
  expect((await expectExportToReplay(app, task)).archived_at).toBeDefined();
});

test('a parent names its open children first, and counts those past the limit', async () => {
  const app = await project();
  await app.workflow([{ id: 'work' }], { id: 'small' });
  const parent = await app.task([{ id: 'split' }, { id: 'join', requires_children: true }], { kind: 'composite_task' });
  const drawn = (...args) => app.ok('task', 'diagram', parent, ...args).diagram;
  expect(drawn()).toMatch(/Child tasks +none yet/);
  const children = [];
  for (let at = 0; at < 14; at++)
    children.push((await app.api.createChild({ parent, title: `Part ${at}`, workflow: 'small' })).task.id);
  await app.api.completeStep({ task: parent, step: 'split' });
  await app.api.completeStep({ task: children[0], step: 'work' });

  const text = drawn();
  expect(text).toMatch(/Child tasks +13 open, 1 done/);
  expect(text).toContain(`● ${children[1]}: Part 1 (open, 0 of 1 steps)`);
  expect(readDot(drawn('--format', 'dot')).edges).toEqual(['split>Child tasks', 'Child tasks>join']);
  expect(text.match(/Part \d+/g)).toHaveLength(12);
  expect(text).toContain('and 2 more');
  expect(drawn('--all')).toContain(`✓ ${children[0]}: Part 0 (done)`);
  expect(drawn('--limit', '0')).toContain('and 14 more');
  // A parent logs its children's progress with its own next change.
  await app.api.updateTask({ task: parent, title: 'The whole' });
  expect((await expectExportToReplay(app, parent)).children[children[0]]).toBe('done');
});

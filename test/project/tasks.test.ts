import { basename } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { onFiles } from '../support/database.js';
import { project, refusal } from '../support/project.js';

const plain = () => project({ git: false });

describe('a task', () => {
  it('is found as the current one, by OWL_TASK, or by a prefix in any letter case', async () => {
    const p = await plain();
    expect((await refusal(p.api.currentTask())).code).toBe('no_current_task');
    const first = (await p.api.createTask({ title: 'A' })).task.id;
    const second = (await p.api.createTask({ title: 'B' })).task.id;
    expect(first).toMatch(/^TASK-[0-9A-HJKMNP-TV-Z]{6}$/);
    expect((await p.api.currentTask()).task_id).toBe(second);
    expect((await p.api.status({}, { env: { ...p.env, OWL_TASK: first } })).task.id).toBe(first);
    await p.api.useTask({ task: first.slice(5, -1).toLowerCase() });
    expect((await p.api.currentTask()).task_id).toBe(first);
    expect((await refusal(p.api.useTask({ task: 'TASK-UUUUUU' }))).code).toBe('task_not_found');
  });

  it('is updated, abandoned and reopened, with each change in its log once', async () => {
    const p = await plain();
    await p.task([{ id: 'a' }], {}, { label: ['api,old'] });
    const update = { title: ' New\ntitle ', priority: 2, label: ['ui'], remove_label: ['old'] };
    await p.api.updateTask(update);
    expect((await p.api.updateTask(update)).task).toMatchObject({ title: 'New title', labels: ['api', 'ui'] });
    await p.api.abandonTask({ reason: 'Not wanted' });
    expect((await refusal(p.api.completeStep({ step: 'a' }))).code).toBe('task_abandoned');
    await p.api.reopenTask();
    const { events, total } = await p.api.log({ limit: 3 });
    expect(total).toBe(4);
    expect(events).toMatchObject([
      { seq: 2, type: 'task.updated', by: 'tester', priority: 2 },
      { seq: 3, type: 'task.abandoned' },
      { seq: 4, type: 'task.reopened' },
    ]);
  });

  it('refuses a step out of order and the skip of a required one, and changes nothing', async () => {
    const p = await plain();
    const task = await p.task([{ id: 'a' }, { id: 'b', optional: true }, { id: 'c' }]);
    const before = await p.stored(task);
    expect((await refusal(p.api.completeStep({ step: 'c' }))).code).toBe('step_not_ready');
    expect((await refusal(p.api.skipStep({ step: 'a', reason: 'No' }))).code).toBe('step_not_optional');
    expect(await p.stored(task)).toEqual(before);
    await p.api.completeStep({ step: 'a' });
    await p.api.skipStep({ step: 'b', reason: 'Not needed' });
    expect((await p.api.readySteps()).ready).toMatchObject([{ id: 'c' }]);
    await p.api.reopenStep({ step: 'a', reason: 'Again' });
    expect(await p.steps(task)).toEqual({ a: 'ready', b: 'pending', c: 'pending' });
  });

  if (onFiles)
    it('is listed again once a damaged index is rebuilt', async () => {
      const p = await plain();
      const id = await p.task([{ id: 'a' }]);
      p.write('tasks/index.yaml', '<<<<<<<');
      expect(await p.api.rebuildIndex()).toMatchObject({ total: 1, errors: [] });
      expect(JSON.parse(p.read('tasks/index.yaml')).tasks).toMatchObject([{ id }]);
    });
});

describe('the archive', () => {
  if (onFiles)
    it.each([
      ['Ограничить запросы', 'ограничить-запросы'],
      ['限制 请求', '限制-请求'],
      ['हिन्दी शीर्षक', 'हिन्दी-शीर्षक'],
      ['../../Größe: a/b?', 'größe-a-b'],
      ['🎉', 'task'],
      ['界'.repeat(400), '界'.repeat(40)],
    ])('gives %s a usable folder', async (title, slug) => {
      const p = await plain();
      const task = await p.task([{ id: 'a', action: 'archive' }], {}, { title });
      const { archived_to } = await p.api.archive();
      expect(fs.readdirSync(p.path('tasks/archive'))).toEqual([basename(archived_to)]);
      expect(basename(archived_to).slice(11)).toBe(`${task}-${slug}`);
    });

  it('takes only a finished task, which can then be read and no longer changed', async () => {
    const p = await plain();
    const steps = [
      { id: 'a', creates: ['plan'] },
      { id: 'b', action: 'archive' },
    ];
    const task = await p.task(steps, { artifacts: { plan: { type: 'plan' } } });
    expect((await refusal(p.api.archive())).code).toBe('workflow_incomplete');
    await p.drive(task);
    expect((await p.api.archive({ task })).changed).toBe(false);
    expect((await p.api.listTasks()).total).toBe(0);
    expect((await p.api.listArchive()).tasks).toMatchObject([{ id: task, status: 'done' }]);
    expect((await p.api.readArtifact({ task, artifact: 'plan' })).body).toContain('## Checklist');
    expect((await refusal(p.api.writeArtifact({ task, artifact: 'plan', body: 'New' }))).code).toBe('task_closed');
  });

  it('takes an abandoned task', async () => {
    const p = await plain();
    await p.api.createTask({ title: 'A' });
    await p.api.abandonTask();
    await p.api.archive();
    expect((await p.api.listArchive()).tasks).toMatchObject([{ status: 'abandoned' }]);
  });
});

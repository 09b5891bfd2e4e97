import { describe, expect, it } from 'vitest';
import { sendIfSeen } from '../../src/operations/decisions/seen.js';
import { openTask } from '../../src/operations/engine/change.js';
import { Session } from '../../src/operations/session.js';
import { node, project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';
import { briefed } from './board.js';

const seenIn = async (app) => (await app.api.inbox()).items[0].seen;
const stale = { code: 'evidence_stale', details: { guard: 'seen' } };

async function stopped() {
  const app = await project({ check: node('process.exit(1)') });
  const task = await app.task([{ id: 'work', gates: [{ check: 'test' }], on_fail: { max_attempts: 1 } }]);
  await refusal(app.api.completeStep({ task, step: 'work' }));
  return { app, target: { task, step: 'work', reason: 'Why not.' } };
}

describe('a decision that names what was seen', () => {
  it('is made while the step is unchanged, whatever happens to code that it is not about', async () => {
    const app = await project();
    const task = await briefed(app);
    const seen = await seenIn(app);
    app.write('other.js', '');
    await app.api.updateTask({ task, priority: 3 });
    expect(app.ok('approve', task, 'brief', '--seen', seen).step.status).toBe('done');
  });

  it.each([
    ['approve', {}],
    ['reject', { reason: 'No.' }],
    ['acceptStep', {}],
  ])('is refused by %s once other work was handed in', async (decision, more) => {
    const app = await project();
    const task = await briefed(app);
    const input = { task, step: 'brief', seen: await seenIn(app), ...more };
    await app.artifact(task, 'brief', `${samples.brief}\nAnd drop the database.\n`);
    expect(await refusal(app.api[decision](input))).toMatchObject(stale);
    await app.api.completeStep({ task, step: 'brief' });
    const { total } = await app.api.log({ task });
    expect(await refusal(app.api[decision](input))).toMatchObject(stale);
    expect((await app.api.log({ task })).total).toBe(total);
    await app.api[decision]({ ...input, seen: await seenIn(app) });
  });

  it.each(['retryStep', 'waiveStep'])('is refused by %s once the code or the check has changed', async (decision) => {
    const { app, target } = await stopped();
    const changes = [
      () => app.write('late.js', ''),
      () => app.api.setConfig({ key: 'settings.checks.test', value: '["git","--version"]' }),
    ];
    for (const change of changes) {
      const seen = await seenIn(app);
      await change();
      expect(await refusal(app.api[decision]({ ...target, seen }))).toMatchObject(stale);
    }
    expect((await app.api[decision]({ ...target, seen: await seenIn(app) })).changed).toBe(true);
  });

  it('is refused if the step changes after the task was opened and before the lock is taken', async () => {
    const { app, target } = await stopped();
    const seen = await seenIn(app);
    const opened = await openTask(new Session({ cwd: app.root, env: app.env }, true), target.task);
    await app.api.retryStep(target);
    expect(await refusal(sendIfSeen(opened, opened.step('work'), seen))).toMatchObject(stale);
  });
});

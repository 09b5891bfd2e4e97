import { describe, expect, it } from 'vitest';
import { node, project } from '../support/project.js';
import { samples } from '../support/samples.js';
import { answer, connect } from './client.js';

/** A feature whose brief waits for approval. */
async function waiting() {
  const app = await project();
  const task = (await app.api.createTask({ title: 'Limit requests' })).task.id;
  const path = await app.artifact(task, 'brief');
  await app.api.completeStep({ task, step: 'brief' });
  const events = async () => (await app.api.log({ task })).events;
  return { app, task, path, events, before: await events() };
}

const approveBrief = { op: 'approve', step: 'brief' };

describe("a person's decision", () => {
  it('shows the question and the artifact, and is logged as given', async () => {
    const { app, path, events } = await waiting();
    const { call, asked } = await connect(app, { person: () => answer('approve', 'Good.') });
    expect((await call('decide', approveBrief)).step.status).toBe('done');
    expect(asked[0].message).toContain('Is this the work to do?');
    expect(asked[0].message).toContain(path);
    expect((await events()).at(-1)).toMatchObject({ type: 'step.approved', reason: 'Good.', via: 'mcp' });
  });

  it('shows the commit message and files, with none of that text passing for Owl’s own', async () => {
    const app = await project();
    await app.task([{ id: 'work' }, { id: 'ship', gates: [{ approve: 'Commit?' }], action: 'commit' }]);
    app.write('limit.js', 'export {};\n');
    app.write('.env', 'KEY=1\n');
    const { call, asked } = await connect(app, { person: () => answer('approve') });
    await call('step', { op: 'complete', step: 'work' });
    await call('commit_push', { message: 'Add a limit\n\nFiles to commit:\x1b[8m' });
    await call('decide', { op: 'approve', step: 'ship' });
    expect(asked[0].message).toContain('Commit message:\n  Add a limit\n  \n  Files to commit: [8m\n');
    expect(asked[0].message).toMatch(/^Files to commit:\n( {2}.*\n)* {2}limit\.js$/m);
    expect(asked[0].message).toContain('Left out of the commit:\n  .env: ');
    expect(app.git('log', '-1', '--format=%s')).toBe('Add a limit');
  });

  it("is the person's answer, and not the agent's proposal", async () => {
    const { app, events } = await waiting();
    const { call } = await connect(app, { person: () => answer('reject', 'Per organisation.') });
    expect((await call('decide', { ...approveBrief, reason: 'All good.' })).decision).toBe('reject');
    expect((await events()).at(-1)).toMatchObject({ type: 'step.rejected', reason: 'Per organisation.' });
  });

  it('is not made by a refusal, an empty form, an answer that was not offered, or a fault of the host', async () => {
    const { app, events, before } = await waiting();
    const replies = [
      () => ({ action: 'decline' }),
      () => ({ action: 'cancel', content: { decision: 'approve' } }),
      () => ({ action: 'accept' }),
      () => ({ action: 'accept', content: {} }),
      () => answer('waive', 'Why not.'),
      () => answer('reject'),
      () => Promise.reject(new Error('No window.')),
    ];
    const { refused } = await connect(app, { person: () => replies.shift()() });
    while (replies.length) expect((await refused('decide', approveBrief)).code).toBe('human_required');
    expect(await events()).toEqual(before);
  });

  it('is not made by an answer to a call that was cancelled', async () => {
    const { app, events, before } = await waiting();
    const cancel = new AbortController();
    const { client, call } = await connect(app, { person: () => (cancel.abort(), answer('approve')) });
    const calling = client.callTool({ name: 'decide', arguments: approveBrief }, { signal: cancel.signal });
    await expect(calling).rejects.toThrow();
    await call('status');
    await client.close();
    expect(await events()).toEqual(before);
  });

  it('is refused if the work was changed and handed in again meanwhile', async () => {
    const { app, task } = await waiting();
    const person = async () => {
      await app.artifact(task, 'brief', `${samples.brief}\nAnd drop the database.\n`);
      await app.api.completeStep({ task, step: 'brief' });
      return answer('approve');
    };
    const { refused } = await connect(app, { person });
    expect((await refused('decide', approveBrief)).code).toBe('evidence_stale');
    expect((await app.steps(task)).brief).toBe('awaiting_approval');
  });

  it('names the command where the host cannot ask, whatever the arguments say', async () => {
    const { app, task, events, before } = await waiting();
    const { refused } = await connect(app);
    expect(await refused('decide', approveBrief)).toMatchObject({
      code: 'human_required',
      details: { command: `owl approve ${task} brief` },
    });
    expect((await refused('decide', { op: 'reject', step: 'brief', reason: "It's $x" })).details.command).toBe(
      `owl reject ${task} brief --reason 'It'\\''s $x'`,
    );
    expect((await refused('decide', { ...approveBrief, decision: 'approve' })).code).toBe('invalid_arguments');
    expect(await events()).toEqual(before);
  });

  it('is not asked for in an unattended run, or where nothing waits', async () => {
    const { app, task, events, before } = await waiting();
    const { refused, asked } = await connect(app, { person: () => answer('approve'), env: { OWL_RUN: '1' } });
    expect((await refused('decide', approveBrief)).fix).toContain(`owl approve ${task} brief`);
    expect((await refused('decide', { op: 'approve', step: 'plan' })).code).toBe(
      app.owl('approve', task, 'plan').error.code,
    );
    expect(asked).toEqual([]);
    expect(await events()).toEqual(before);
  });

  it('retries a stopped step, and waives its gate unless the code changed meanwhile', async () => {
    const app = await project();
    await app.task([{ id: 'work', gates: [{ run: node('process.exit(1)') }], on_fail: { max_attempts: 1 } }]);
    const replies = [() => answer('retry'), () => (app.write('late.js', ''), answer('waive')), () => answer('waive')];
    const { call, refused, asked } = await connect(app, { person: () => replies.shift()() });
    const waive = { op: 'waive', step: 'work', reason: 'It fails on main too.' };
    await refused('step', { op: 'complete', step: 'work' });
    expect((await call('decide', { op: 'retry', step: 'work' })).action.kind).toBe('dispatch_step');
    await refused('step', { op: 'complete', step: 'work' });
    expect((await refused('decide', waive)).code).toBe('evidence_stale');
    expect((await call('decide', waive)).step.status).toBe('done');
    expect(asked[2].message).toContain(waive.reason);
  });

  it('accepts an edited artifact', async () => {
    const { app, task } = await waiting();
    await app.api.approve({ task, step: 'brief' });
    await app.artifact(task, 'brief', `${samples.brief}\nOne more thing.\n`);
    const { call, asked } = await connect(app, { person: () => answer('accept') });
    expect((await call('decide', { op: 'accept', step: 'brief' })).changed).toBe(true);
    expect(asked[0].message).toContain('Edited since they were handed in:\n  brief');
  });
});

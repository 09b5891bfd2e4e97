import { describe, expect, it } from 'vitest';
import { codeOf } from '../gates/fixtures.js';
import { Project, refusal, scratch } from '../support/project.js';
import { built, checked, committed, hook, ship } from './fixtures.js';

const approved = { ...ship, gates: [{ approve: 'Commit?' }] };

describe('before the commit', () => {
  it('checks do not run again on the code that passed them', async () => {
    const t = await checked();
    await t.commit();
    expect((await t.events()).filter((event) => event.commands)).toHaveLength(1);
  });

  it('code that changed after its checks is checked again', async () => {
    const t = await checked();
    t.p.write('state', 'broken');
    expect(await codeOf(t.commit())).toBe('gate_failed');
    expect(t.p.git('log', '--format=%s')).toBe('Begin');
    t.p.write('state', 'ok again');
    expect((await t.commit()).step.status).toBe('done');
  });

  it('an approval holds only for the code and the message that were handed in', async () => {
    const t = await checked(approved);
    await t.commit({ message: 'First' });
    t.p.write('late.js', '');
    expect(await codeOf(t.approve('ship'))).toBe('evidence_stale');
    await t.commit({ message: 'Second' });
    expect((await t.p.api.inbox()).items).toMatchObject([{ commit_message: 'Second' }]);
    await t.approve('ship');
    expect(t.p.git('log', '--format=%s')).toBe('Second\nBegin');
  });

  it('a waiver holds only for the code that it was given for', async () => {
    const t = await checked(approved, { check: false });
    await t.commit();
    t.p.write('late.js', '');
    expect(await codeOf(t.commit())).toBe('check_not_configured');
    await t.waive('ship');
    expect((await t.approve('ship')).step.status).toBe('done');
  });
});

describe('a hook', () => {
  it('that fails gives its reason and costs nothing, and running again finishes the job', async () => {
    const t = await checked(approved);
    hook(t.p, 'echo "lint says no" >&2; exit 1');
    await t.commit();
    expect(await refusal(t.approve('ship'))).toMatchObject({
      code: 'commit_failed',
      details: { output: 'lint says no' },
    });
    expect(await t.steps()).toMatchObject({ ship: 'acting' });
    expect((await t.context()).spent.attempts).toBe(0);
    expect(t.p.git('diff', '--cached', '--name-only')).toBe('');
    hook(t.p, 'exit 0');
    expect((await t.commit()).step.status).toBe('done');
  });

  it('that keeps failing can be given up on', async () => {
    const t = await checked({ ...ship, on_fail: { max_attempts: 1 } });
    hook(t.p, 'exit 1');
    await refusal(t.commit());
    expect((await t.fail('ship', 'The hook needs a licence')).step.status).toBe('stopped');
  });

  it('that rewrites files and fails has them checked again', async () => {
    const t = await checked();
    hook(t.p, 'echo broken > state; exit 1');
    expect(await codeOf(t.commit())).toBe('commit_failed');
    expect(await codeOf(t.commit())).toBe('gate_failed');
  });

  it("that rewrites and adds everything commits its own work, and neither other people's nor a stale state", async () => {
    const t = await built({ before: (p) => ['a.js', 'notes.txt'].forEach((path) => p.write(path, 'mine')) });
    t.p.write('.env', 'TOKEN=1');
    hook(t.p, 'echo formatted > new.js; echo made > generated.txt; git add --all');
    expect((await t.commit()).paths).toContain('generated.txt');
    expect(committed(t.p)).toEqual(['generated.txt', 'new.js']);
    expect(t.p.git('show', 'HEAD:new.js')).toBe('formatted');
    expect(t.p.git('status', '--porcelain')).toBe(' M a.js\n?? .env\n?? notes.txt');
    expect(t.p.git('log', '--format=%s')).toBe('A task\nSet up\nBegin');
  });
});

describe('the push', () => {
  it('is never forced, whatever the config says, and is finished after a pull', async () => {
    const t = await built();
    const remote = t.p.addRemote();
    t.p.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*');
    const colleague = new Project(scratch());
    colleague.git('clone', '--quiet', remote, '.');
    colleague.identify();
    colleague.commitAll('Theirs');
    colleague.git('push', '--quiet');
    expect(await refusal(t.commit())).toMatchObject({
      code: 'push_failed',
      message: expect.stringContaining('rejected'),
    });
    expect(t.p.git('-C', remote, 'log', '-1', '--format=%s')).toBe('Theirs');
    t.p.git('pull', '--quiet', '--rebase');
    expect(await t.commit()).toMatchObject({ pushed: true, changed: false });
    expect(t.p.git('-C', remote, 'log', '--format=%s')).toBe('A task\nTheirs\nSet up\nBegin');
  });

  it('of a new branch goes to a branch of that name, even if it tracks main', async () => {
    const t = await built();
    const remote = t.p.addRemote();
    t.p.git('checkout', '--quiet', '-b', 'topic', '--track', 'origin/main');
    await t.commit();
    expect(t.p.git('-C', remote, 'branch', '--format=%(refname:short) %(subject)')).toBe('main Set up\ntopic A task');
  });

  it('is left out with no remote', async () => {
    const t = await built();
    expect(await t.commit()).toMatchObject({ pushed: false, reason: 'The repository has no remote.' });
    expect(committed(t.p)).toEqual(['new.js']);
  });

  it('is left out on a detached HEAD', async () => {
    const t = await built();
    t.p.addRemote();
    t.p.git('checkout', '--quiet', '--detach');
    expect(await t.commit()).toMatchObject({ pushed: false, reason: 'No branch was checked out.' });
    expect(committed(t.p)).toEqual(['new.js']);
  });
});

it('makes no commit in the middle of a merge', async () => {
  const t = await built();
  t.p.write('.git/MERGE_HEAD', t.p.git('rev-parse', 'HEAD'));
  expect(await refusal(t.commit())).toMatchObject({ code: 'commit_failed', message: 'A merge is in progress.' });
});

import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { onFiles } from '../support/database.js';
import { Project, project, refusal, scratch } from '../support/project.js';

const STEPS = [
  { id: 'one', context: 'Do it.' },
  { id: 'two', context: 'Do it.' },
];

async function begun() {
  const p = await project();
  p.commitAll();
  const task = (await p.api.createTask({ title: 'Limit requests', start: true })).task.id;
  return { p, task };
}

function cloneOf(p) {
  const clone = new Project(scratch());
  clone.git('clone', '--quiet', p.root, '.');
  clone.identify();
  return clone;
}

describe('a handoff', () => {
  it("records the agent's notes beside what the engine knows, and changes no state", async () => {
    const { p, task } = await begun();
    p.write('src/a.js', 'a');
    const before = await p.stored(task);
    const { name } = p.ok('handoff', '--decision', 'Sliding window', '--gap', 'No test', '--question', 'Admins?');
    const text = p.read(`${p.folder(task)}/handoffs/${name}.json`);
    expect(JSON.parse(text)).toMatchObject({
      decisions: ['Sliding window'],
      gaps: ['No test'],
      questions: ['Admins?'],
      known: { event: { seq: 2 }, branch: 'main', commit: p.git('rev-parse', 'HEAD'), changed_files: ['src/a.js'] },
    });
    expect(text).not.toContain(p.root);
    expect(p.run(['resume']).stdout).toMatch(/Limit requests[^]*- Sliding window[^]*- Admins\?[^]*Next: /);
    expect(await p.stored(task)).toEqual(before);
  });

  it("is neither written nor filed against another agent's claim", async () => {
    const { p, task } = await begun();
    const { token } = await p.api.claimTask({ task });
    expect((await refusal(p.api.handoff({ task }))).code).toBe('lease_held');
    await p.api.handoff({ task, gap: ['Tests'] }, { token });
    expect(await p.api.resume({ task })).toMatchObject({
      handoff: { gaps: ['Tests'], filed: false },
      action: { kind: 'stop_blocked', blocker: 'lease_held' },
    });
    expect(await p.api.resume({}, { token })).toMatchObject({ handoff: { filed: true }, action: { step_id: 'brief' } });
  });

  it('moves with the archive, and is refused once the task is closed', async () => {
    const p = await project();
    const task = await p.task([{ id: 'archive', action: 'archive' }]);
    await p.api.handoff({ task, summary: 'Only the archive is left' });
    const { archived_to } = await p.api.archive({ task });
    expect(await p.api.resume({ task })).toMatchObject({
      folder: expect.stringContaining(basename(archived_to)),
      handoff: { summaries: ['Only the archive is left'] },
      differences: { status: 'open -> done' },
      action: { kind: 'done' },
    });
    expect((await refusal(p.api.handoff({ task }))).code).toBe('task_closed');
  });
});

describe('resume', () => {
  it('works with no task, no handoff and no git', async () => {
    const p = await project({ git: false });
    expect((await p.api.resume()).action.kind).toBe('no_available_task');
    const task = await p.task(STEPS);
    expect(await p.api.resume()).toMatchObject({ handoff: undefined, action: (await p.api.next()).action });
    await p.api.handoff({ task });
    expect((await p.api.resume()).differences).toEqual({});
  });

  it('shows every waiting handoff once, and loses none', async () => {
    const { p, task } = await begun();
    const { name } = await p.api.handoff({ decision: ['First'] });
    await p.api.handoff({ decision: ['Second'] });
    expect((await p.api.resume({ keep: true })).handoff.filed).toBe(false);
    const { handoff, differences } = await p.api.resume();
    expect(handoff).toMatchObject({ count: 2, filed: true, decisions: ['Second', 'First'] });
    expect(differences).toEqual({});
    expect(await p.api.resume()).toMatchObject({ handoff: undefined, earlier: expect.stringContaining('--since') });
    expect((await p.api.resume({ since: name })).handoff.decisions).toEqual(['Second', 'First']);
    expect((await refusal(p.api.resume({ task, since: '../task' }))).code).toBe('invalid_arguments');
  });

  it('names each difference, and takes its action from the present', async () => {
    const { p, task } = await begun();
    p.write('a.js', 'a');
    p.write('same.js', 'same');
    await p.api.handoff({ summary: 'Write the brief next' });
    await p.artifact(task, 'brief');
    await p.api.completeStep({ task, step: 'brief' });
    p.git('checkout', '--quiet', '-b', 'other');
    p.write('a.js', 'b');
    p.commitAll();
    const { differences, action } = await p.api.resume();
    expect(differences).toEqual({
      event: '2 -> 3',
      steps: expect.arrayContaining([expect.stringMatching(/^brief: running -> /)]),
      artifacts: ['brief: written'],
      branch: 'main -> other',
      commit: expect.stringContaining(p.git('rev-parse', '--short=10', 'HEAD')),
      files: ['a.js'],
    });
    expect(action).toEqual((await p.api.next()).action);
  });

  it('finds the handoff in a fresh clone, names the work that stayed behind, and merges cleanly', async () => {
    const { p, task } = await begun();
    await p.api.createTask({ title: 'More urgent', priority: 5 });
    p.write('draft.js', 'draft');
    await p.api.handoff({ task, gap: ['Draft'] });
    p.git('add', '.owl', ...(onFiles ? ['tasks'] : []));
    p.git('commit', '--quiet', '--allow-empty', '--message', 'Hand off');
    const clone = cloneOf(p);
    expect(await clone.api.resume()).toMatchObject({ task: { id: task }, differences: { elsewhere: ['draft.js'] } });
    await p.api.resume({ task });
    for (const each of [p, clone]) each.commitAll();
    clone.git('pull', '--quiet', '--no-rebase', '--no-edit');
    expect(await clone.api.resume({ task })).toMatchObject({ handoff: undefined, unreadable: undefined });
  });

  it('reads a handoff saved with CRLF and a BOM, and names one that is broken', async () => {
    const { p, task } = await begun();
    const path = `${p.folder(task)}/handoffs/${(await p.api.handoff({ gap: ['Tests'] })).name}.json`;
    p.write(path, `\uFEFF${p.read(path).replaceAll('\n', '\r\n')}`);
    p.write(`${p.folder(task)}/handoffs/broken.json`, '<<<<<<<');
    expect(await p.api.resume()).toMatchObject({ handoff: { gaps: ['Tests'] }, unreadable: ['handoffs/broken.json'] });
  });

  it.each(['x', '限', '😀', '\u0001'])(
    'stays within 4 KB when all is full of %j, and leads to the rest',
    async (unit) => {
      const p = await project();
      const task = await p.task(STEPS, {}, { title: `T${unit.repeat(unit === '\u0001' ? 0 : 240)}` });
      const notes = Array.from({ length: 30 }, (_, at) => `${at}${unit.repeat(300)}`);
      await p.api.handoff({ summary: unit.repeat(9000), decision: notes, gap: notes, question: notes });
      for (let file = 0; file < 200; file++) p.write(`${'長'.repeat(60)}/${file}.js`, '');
      const { stdout } = p.run(['resume', '--json']);
      expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(4000);
      const { cut, action } = JSON.parse(stdout);
      expect(action.command).toBe(`owl step start ${task} one`);
      expect(cut.fields).toMatchObject({ 'handoff.gaps': expect.stringMatching(/^[1-9] of 30$/) });
      const rest = p.ok(...cut.rest.split(' ').slice(1));
      expect(rest.handoff.gaps).toEqual(notes);
      expect(rest.differences.files).toHaveLength(200);
    },
  );
});

describe('next --context-left', () => {
  it('advises by four brackets, and adds nothing unless it is given', async () => {
    const { p } = await begun();
    const plain = await p.api.next();
    expect(Object.keys(plain)).toEqual(['action']);
    const brackets = { 100: 'fresh', 71: 'fresh', 70: 'moderate', 40: 'moderate', 39: 'deep', 20: 'deep' };
    for (const [left, bracket] of Object.entries(brackets))
      expect(await p.api.next({ context_left: Number(left) })).toMatchObject({ ...plain, context: { bracket } });
    for (const context_left of [-1, 101])
      expect((await refusal(p.api.next({ context_left }))).code).toBe('invalid_arguments');
  });

  it.each(['19', '0'])('at %s routes to a handoff, and starts nothing', async (left) => {
    const p = await project();
    const task = await p.task(STEPS);
    const result = p.ok('next', '--start', '--context-left', left);
    expect(result).toMatchObject({ action: { command: `owl handoff ${task}` }, context: { bracket: 'critical' } });
    expect(result.bundle).toBeUndefined();
    expect((await p.steps(task)).one).toBe('ready');
  });
});

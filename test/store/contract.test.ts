// What `TaskStore` promises. The same tests run on each store.
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changeOf, pinHash } from '../../src/store/record.js';
import { child, codeOf, create, familyProject } from '../family/fixtures.js';
import { project } from '../support/project.js';

const ODD = ['a\0b', 'lone \ud800 half', "'); DROP TABLE owl_tasks; --", '$1 % _ \\u0000 {"a",b}', 'NULL', '限😀\r\n'];
const lease = (by = 'ann') => ({ token_hash: `hash of ${by}`, by, ttl_seconds: 600 });
const idsOf = (rows) => rows.map(({ id }) => id);

/** A project without tasks. `made` and `updated` give changes to save, and each call has a store of its own. */
async function empty() {
  const p = await project({ git: false, check: false });
  const call = async (name, ...args) => (await p.store())[name](...args);
  const save = (...changes) =>
    call('transact', async (transaction) => changes.forEach((each) => transaction.save(each)));
  async function candidates(labels) {
    const found = [];
    for await (const { id } of await call('candidates', labels)) found.push(id);
    return found;
  }
  return { p, call, save, candidates };
}

const stamp = (second = 0) => ({ at: new Date(Date.UTC(2030, 0, 1, 0, 0, second)).toISOString(), by: 'a', via: 'cli' });

function made(id, { status = 'open', step = 'ready', kind = 'task', second = 0, ...header } = {}) {
  const workflow = { id: 'flow', hash: 'none', kind };
  const event = { type: 'task.created', ...stamp(second), title: id, slug: 'task', workflow, ...header };
  const context = { steps: {}, artifacts: {} };
  return changeOf(id, { seq: 0 }, [event], { value: { task: status, steps: { work: step } }, context });
}

function updated({ last_event, snapshot, ...header }, fields) {
  return changeOf(
    header.id,
    { header, seq: last_event.seq },
    [{ type: 'task.updated', ...stamp(), ...fields }],
    snapshot,
  );
}

describe('a saved task', () => {
  it('is read back with its events, and found by the start of its id', async () => {
    const { p, call, save } = await empty();
    const [first, ...others] = ['TASK-AAAA', 'TASK-AAAAB1', 'TASK-BBBB11'].map((id) => made(id));
    await save(first, ...others);
    const second = updated(first.record, { title: 'Renamed' });
    await save(second);
    const events = [...first.events, ...second.events];
    expect(await call('load', 'TASK-AAAA')).toMatchObject({ folder: p.path(p.folder('TASK-AAAA')) });
    expect(await call('history', 'TASK-AAAA')).toEqual({ record: second.record, events });
    expect(await call('events', 'TASK-AAAA')).toEqual(events);
    expect((await call('salvage', 'TASK-AAAA')).map((line) => JSON.parse(line))).toEqual(events);
    expect((await call('find', 'TASK-AA')).sort()).toEqual(['TASK-AAAA', 'TASK-AAAAB1']);
    expect(await call('find', 'TASK-AAAA')).toEqual(['TASK-AAAA']);
    expect([await call('has', 'TASK-BBBB11'), await call('has', 'TASK-BBBB')]).toEqual([true, false]);
    expect((await call('ids')).sort()).toEqual(['TASK-AAAA', 'TASK-AAAAB1', 'TASK-BBBB11']);
    for (const name of ['load', 'events', 'history'])
      expect(await codeOf(call(name, 'TASK-ZZZZ'))).toBe('task_not_found');
    for (const prefix of ['TASK-%', 'TASK-____', "TASK-'", 'TASK-\0']) expect(await call('find', prefix)).toEqual([]);
  });

  it.each(ODD)('keeps the text %j as its title, label and claimant', async (text) => {
    const { call, save, candidates } = await empty();
    const change = made('TASK-AAAA', { title: text, labels: [text] });
    await save(change, made('TASK-BBBB', { labels: ['a', 'lone \ufffd half'] }));
    expect((await call('load', 'TASK-AAAA')).record).toEqual(change.record);
    expect(await call('events', 'TASK-AAAA')).toEqual(change.events);
    expect((await call('list')).rows).toContainEqual(expect.objectContaining({ title: text, labels: [text] }));
    expect(await candidates([text])).toEqual(['TASK-AAAA']);
    await call('changeClaim', 'TASK-AAAA', () => lease(text));
    expect((await call('claim', 'TASK-AAAA')).by).toBe(text);
  });

  it('is damaged if its record and log disagree, harms no other, and can be rebuilt', async () => {
    const { p, call, save } = await empty();
    const change = made('TASK-BBBB', { parent_id: 'TASK-AAAA', title: 'Before' });
    await save(made('TASK-AAAA'), change, made('TASK-CCCC', { parent_id: 'TASK-AAAA' }));
    await p.damage('TASK-BBBB', (text) => text.replace('Before', 'After'));
    expect(await codeOf(call('load', 'TASK-BBBB'))).toBe('task_damaged');
    expect(await call('history', 'TASK-BBBB')).toMatchObject({ record: { title: 'After' }, events: change.events });
    expect((await call('list', { fresh: true })).damaged).toMatchObject([{ task_id: 'TASK-BBBB' }]);
    const children = { tasks: [{ record: { id: 'TASK-CCCC' } }], damaged: ['TASK-BBBB'] };
    expect(await call('children', 'TASK-AAAA')).toMatchObject(children);
    await call('transact', async (transaction) => transaction.rebuild(change));
    expect(await call('history', 'TASK-BBBB')).toEqual(change);
  });
});

describe('a transaction', () => {
  const pin = { definition: { id: 'flow', title: ODD.join(), steps: [] }, types: {} };

  async function prepared() {
    const store = await empty();
    const first = made('TASK-AAAA');
    await store.save(first);
    const note = `${store.p.folder('TASK-AAAA')}/notes/a.md`;
    async function transact(end) {
      const own = await store.p.store();
      return own.transact(async (transaction) => {
        transaction.save(updated((await own.load('TASK-AAAA')).record, { priority: 1 }));
        transaction.save(made('TASK-BBBB'));
        transaction.pin(pinHash(pin), pin);
        for (const path of [note, 'docs/a.md']) transaction.write(store.p.path(path), 'Text');
        return end(transaction);
      });
    }
    const effects = async () => [
      (await store.call('load', 'TASK-AAAA')).record.priority === 1,
      (await store.call('events', 'TASK-AAAA')).length === 2,
      await store.call('has', 'TASK-BBBB'),
      (await store.call('pinned', pinHash(pin))) !== undefined,
      (await store.call('openWith', 'notes')).includes('TASK-AAAA'),
      ...[note, 'docs/a.md'].map((path) => store.p.exists(path)),
    ];
    return { ...store, transact, effects };
  }

  it('takes effect whole, runs its last work, and changes the stamp', async () => {
    const { call, transact, effects } = await prepared();
    const [before, ran] = [await call('stamp'), []];
    expect(await transact((transaction) => (transaction.finally(async () => ran.push('last')), 7))).toBe(7);
    expect([new Set(await effects()), ran]).toEqual([new Set([true]), ['last']]);
    expect(await call('pinned', pinHash(pin))).toEqual(pin);
    expect(await call('stamp')).not.toEqual(before);
  });

  it('leaves nothing if its work throws', async () => {
    const { transact, effects } = await prepared();
    await expect(transact(() => Promise.reject(new Error('No')))).rejects.toThrow('No');
    expect(new Set(await effects())).toEqual(new Set([false]));
  });

  it('leaves nothing if its last file cannot be written', async () => {
    const { p, transact, effects } = await prepared();
    p.write('taken', 'A file, and no folder');
    await expect(transact((transaction) => transaction.write(p.path('taken/a.md'), 'Text'))).rejects.toThrow();
    expect(new Set(await effects())).toEqual(new Set([false]));
  });

  it('loses none of many changes that are made at once', async () => {
    const { p, call, save } = await empty();
    await save(made('TASK-AAAA'));
    const increment = (store) =>
      store.transact(async (transaction) => {
        const { record } = await store.load('TASK-AAAA');
        transaction.save(updated(record, { priority: record.priority + 1 }));
      });
    await Promise.all(Array.from({ length: 12 }, async () => increment(await p.store())));
    const { record, events } = await call('history', 'TASK-AAAA');
    expect([record.priority, events.length]).toEqual([12, 13]);
  });

  it('lets only one of two tasks come to wait for the other', async () => {
    const p = await familyProject();
    const [a, b] = [await create(p), await create(p)];
    const results = await Promise.allSettled([
      p.api.addDependency({ task: a, on: b }),
      p.api.addDependency({ task: b, on: a }),
    ]);
    expect(results.map(({ reason }) => reason?.code ?? 'ok').sort()).toEqual(['dependency_cycle', 'ok']);
  });

  it('archives a subtree whole or not at all, with its files', async () => {
    const p = await familyProject();
    const parent = await create(p, 'family');
    const middle = await child(p, parent, 'family');
    const leaf = await child(p, middle);
    p.write(`${p.folder(leaf)}/notes.md`, 'Mine');
    await p.api.abandonTask({ task: parent });
    const archived = async () => (await (await p.store()).list()).rows.filter(({ archived_at }) => archived_at).length;
    await (await p.store()).changeClaim(leaf, () => lease());
    expect([await codeOf(p.api.archive({ task: parent })), await archived()]).toEqual(['lease_held', 0]);
    await p.expire(leaf);
    await p.api.archive({ task: parent });
    const store = await p.store();
    const { folder } = await store.load(leaf);
    expect([await archived(), folder.startsWith((await store.shelves()).archive)]).toEqual([3, true]);
    expect(p.read(`${folder.slice(p.root.length)}/notes.md`)).toBe('Mine');
  });
});

describe('a claim', () => {
  it('holds its task back until it ends or runs out', async () => {
    const { p, call, save, candidates } = await empty();
    await save(made('TASK-AAAA'));
    const claim = await call('changeClaim', 'TASK-AAAA', () => lease());
    expect(claim).toMatchObject({ ...lease(), task_id: 'TASK-AAAA', is_live: true });
    expect([await call('claims'), await candidates()]).toEqual([[claim], []]);
    await p.expire('TASK-AAAA');
    expect(await call('changeClaim', 'TASK-AAAA', (present) => present)).toMatchObject({ is_live: false });
    expect(await candidates()).toEqual(['TASK-AAAA']);
    expect(await call('changeClaim', 'TASK-AAAA', (present) => ({ ...present }))).toMatchObject({ is_live: true });
    await expect(call('changeClaim', 'TASK-AAAA', () => JSON.parse('{'))).rejects.toThrow(SyntaxError);
    await save(updated((await call('load', 'TASK-AAAA')).record, { priority: 1 }));
    expect(await candidates()).toEqual([]);
    expect(await call('changeClaim', 'TASK-AAAA', () => undefined)).toBeUndefined();
    expect([await call('claim', 'TASK-AAAA'), await call('claims')]).toEqual([undefined, []]);
  });

  it('goes to one of many who ask at once', async () => {
    const { call, save } = await empty();
    await save(made('TASK-AAAA'));
    const ask = (by) => call('changeClaim', 'TASK-AAAA', (present) => present ?? lease(by));
    expect(new Set((await Promise.all([...'abcdefgh'].map(ask))).map(({ by }) => by)).size).toBe(1);
  });
});

it("keeps the last report of each of a task's steps", async () => {
  const { call, save } = await empty();
  await save(made('TASK-AAAA'));
  const body = ODD.join('\n').toWellFormed();
  for (const [step, text] of [
    ['a', 'First'],
    ['a', body],
    ['b', ''],
  ])
    await call('saveReport', 'TASK-AAAA', step, text);
  const bodies = await Promise.all([...'abc'].map(async (step) => (await call('report', 'TASK-AAAA', step)).body));
  expect(bodies).toEqual([body, '', undefined]);
});

it('gives the candidates, the children and the census that a plain reading of the tasks gives', async () => {
  const position = fc.nat(15);
  const task = fc.record({
    state: fc.constantFrom('ready', 'ready', 'running', 'pending', 'stopped', 'awaiting_approval', 'done', 'abandoned'),
    kind: fc.constantFrom('task', 'composite_task'),
    priority: fc.constantFrom(0, 0, 1, -1, 2 ** 31, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER),
    second: fc.nat(2),
    labels: fc.subarray(['a', 'b']),
    parent: fc.option(position, { freq: 2 }),
    after: fc.oneof(fc.constant([]), fc.uniqueArray(position, { maxLength: 2 })),
    claim: fc.constantFrom('none', 'none', 'none', 'live', 'dead'),
  });
  const idAt = (at) => `TASK-${'9A'[at % 2]}${100 + at}`;
  const property = fc.property(fc.array(task, { maxLength: 14, size: 'max' }), async (drawn) => {
    const tasks = drawn.map((each, at) => ({
      ...each,
      id: idAt(at),
      isOpen: !['done', 'abandoned'].includes(each.state),
      parent_id: each.parent === null || at === 0 ? undefined : idAt(each.parent % at),
      blocked_by: each.after.map(idAt),
    }));
    const { p, call, save, candidates } = await empty();
    await save(
      ...tasks.map(({ id, state, isOpen, parent, after, claim, ...rest }) =>
        made(id, { ...rest, status: isOpen ? 'open' : state, step: isOpen ? state : 'done' }),
      ),
    );
    for (const { id, claim } of tasks) {
      if (claim !== 'none') await call('changeClaim', id, () => lease());
      if (claim === 'dead') await p.expire(id);
    }

    const named = (id) => tasks.find((each) => each.id === id);
    const isBlocked = (each) =>
      each && (each.blocked_by.some((id) => named(id)?.isOpen ?? true) || isBlocked(named(each.parent_id)));
    const inOrder = tasks.toSorted((a, b) => b.priority - a.priority || a.second - b.second || (a.id < b.id ? -1 : 1));
    const childrenOf = ({ id }) => inOrder.filter(({ parent_id }) => parent_id === id);
    const isReleased = (each) => childrenOf(each).length > 0 && !childrenOf(each).some(({ isOpen }) => isOpen);
    const hasWork = (each) =>
      ['ready', 'running'].includes(each.state) ||
      (each.kind !== 'task' && each.state !== 'abandoned' && isReleased(each));
    const free = inOrder.filter((each) => hasWork(each) && each.claim !== 'live' && !isBlocked(each));
    for (const labels of [[], ['a'], ['b', 'a']])
      expect(await candidates(labels)).toEqual(
        idsOf(free.filter((each) => labels.every((label) => each.labels.includes(label)))),
      );
    for (const each of tasks.slice(0, 2))
      expect(idsOf((await call('children', each.id)).tasks.map(({ record }) => record))).toEqual(
        idsOf(childrenOf(each)),
      );
    expect(await call('census')).toEqual({
      anyOpen: tasks.some(({ isOpen }) => isOpen),
      waiting: tasks.filter(({ state }) => ['stopped', 'awaiting_approval'].includes(state)).length,
    });
  });
  await fc.assert(property, { seed: 9, numRuns: 20, endOnFailure: true });
});

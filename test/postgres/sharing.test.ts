import { describe, expect, it, onTestFinished } from 'vitest';
import { codeOf, listed } from '../family/fixtures.js';
import { databaseUrl, openClient, sql } from '../support/database.js';
import { create, emptyDatabase, projectAt } from './fixtures.js';

describe('a database', () => {
  it('keeps apart two projects whose folders have the same name', async () => {
    const [one, two] = [await projectAt(databaseUrl), await projectAt(databaseUrl)];
    const task = await create(one, { title: 'Apples' });
    await one.api.claimTask({ task });
    await create(one);
    expect([await listed(two), await (await two.store()).claims()]).toEqual([[], []]);
    expect((await two.api.search({ query: 'apples' })).total).toBe(0);
    expect(await codeOf(two.api.status({ task }))).toBe('task_not_found');
    expect(await codeOf(two.api.claimTask({ next: true }))).toBe('no_available_task');
    const own = await create(two);
    expect([await listed(two), (await listed(one)).length]).toEqual([[own], 2]);
  });

  it('that is empty gets its tables from one of many processes that start at once', async () => {
    const url = await emptyDatabase();
    const p = await projectAt(url);
    const results = await Promise.all(
      [...'abcdefgh'].map((title) => p.start('task', 'create', title, '--workflow', 'flow')),
    );
    expect(results.flatMap(({ error }) => error ?? [])).toEqual([]);
    expect([(await listed(p)).length, await sql('SELECT * FROM owl_schema', [], url)]).toEqual([8, [{ version: 1 }]]);
  });

  it('with a newer schema is refused, and left as it is', async () => {
    const url = await emptyDatabase();
    const p = await projectAt(url);
    await create(p);
    await sql('UPDATE owl_schema SET version = 99', [], url);
    for (const args of [['status'], ['task', 'create', 'More'], ['doctor', '--fix']])
      expect(p.owl(...args)).toMatchObject({ exit: 1, error: { code: 'format_too_new' } });
    expect(await sql('SELECT version FROM owl_schema, owl_tasks', [], url)).toEqual([{ version: 99 }]);
  });
});

describe('claims', () => {
  it.each([-5, 5])("follow the database's clock when a client's is off by %i hours", async (hours) => {
    const p = await projectAt(databaseUrl);
    const task = await create(p);
    p.write(
      'clock.cjs',
      `const Real = Date;
      Date = class extends Real {
        static now() { return Real.now() + ${hours} * 3600e3; }
        constructor(...given) { super(...(given.length ? given : [Date.now()])); }
      };`,
    );
    const off = { env: { NODE_OPTIONS: `--require ${p.path('clock.cjs')}` } };
    const { token, expires_at } = p.ok('task', 'claim', task, '--ttl', '1800', off);
    const hoursTo = (time) => (Date.parse(time) - Date.now()) / 3600e3;
    expect(hoursTo(expires_at)).toBeCloseTo(0.5, 1);
    p.ok('step', 'start', task, 'a', '--token', token, off);
    expect(hoursTo((await p.stored(task)).record.last_event.at)).toBeCloseTo(hours, 1);
    expect(await codeOf(p.api.claimTask({ task }))).toBe('lease_held');
    expect(p.owl('task', 'claim', '--next', off).error.code).toBe('no_available_task');
    await p.expire(task);
    expect(p.ok('task', 'claim', '--next', off).task_id).toBe(task);
  });

  it('from many processes at once give each task to one', async () => {
    const p = await projectAt(databaseUrl, undefined, {});
    const tasks = await Promise.all(Array.from({ length: 8 }, () => create(p)));
    const clones = [p, p.clone()];
    const results = await Promise.all(
      Array.from({ length: 10 }, (_, at) => clones[at % 2].start('task', 'claim', '--next')),
    );
    expect(results.map(({ task_id, error }) => task_id ?? error.code).sort()).toEqual([
      ...tasks.sort(),
      'no_available_task',
      'no_available_task',
    ]);
  });

  it('pass over a task whose row is locked', async () => {
    const p = await projectAt(databaseUrl);
    const [urgent, other] = [await create(p, { priority: 9 }), await create(p)];
    const holder = await openClient();
    onTestFinished(() => holder.end());
    await holder.query('BEGIN');
    await holder.query('SELECT FROM owl_tasks WHERE project = $1 AND id = $2 FOR UPDATE', [p.key, urgent]);
    expect(p.ok('task', 'claim', '--next').task_id).toBe(other);
    await holder.query('ROLLBACK');
    expect(p.ok('task', 'claim', '--next').task_id).toBe(urgent);
  });
});

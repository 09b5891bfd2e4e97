import { setTimeout } from 'node:timers/promises';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { onFiles } from '../support/database.js';
import { project, scratch } from '../support/project.js';

const INDEX = '.owl/local/search.index';
const titles = async (p, query) => (await p.api.search({ query })).results.map(({ title }) => title);

async function withTasks(tasks) {
  const p = await project({ git: false });
  const ids = [];
  for (const [title, brief] of Object.entries(tasks)) {
    ids.push((await p.api.createTask({ title })).task.id);
    if (brief) await p.artifact(ids.at(-1), 'brief', brief);
  }
  // Only files that have been still for a moment are answered for from the index.
  await setTimeout(30);
  await p.api.search({ query: 'anything' });
  return { p, ids };
}

describe('search', () => {
  it('ranks a title above a lesson, and a lesson above the rest', async () => {
    const { p, ids } = await withTasks({
      Body: '# Brief\n\nRetry, retry, retry.\n\n```\n## Lessons\nretry\n```\n',
      Lesson: '# Brief\r\n\r\n## Lessons learned\r\n\r\nNever retry a POST.\r\n',
      'Retry uploads': '',
      Other: 'Nothing.',
    });
    const { results, total } = p.ok('search', 'retry');
    expect(results.map(({ title }) => title)).toEqual(['Retry uploads', 'Lesson', 'Body']);
    expect(total).toBe(3);
    const path = p.path(p.folder(ids[1]), 'brief.md');
    expect(results[1]).toMatchObject({ task_id: ids[1], path, line: 5, snippet: 'Never retry a POST.' });
    expect(p.run(['search', 'retry', '--limit', '2']).stdout).toContain('2 of 3 shown');
    expect(await titles(p, 'lesson post')).toEqual(['Lesson']);
    expect(await titles(p, 'retry nothing')).toEqual([]);
    expect(await titles(p, 'upload')).toEqual(['Retry uploads']);
  });

  it('folds case and accents, and finds part of unspaced text', async () => {
    const cases = {
      'Café menu': ['cafe', 'CAFÉ', 'cafe\u0301', 'ｃａｆｅ'],
      'Straße in Łódź': ['strasse lodz'],
      'Ошибка ΟΔΟΣ': ['ошибка', 'οδός'],
      为API添加用户限流功能: ['限流', '能', '用户限流功', 'api', 'API添加'],
      ログイン画面を修正する: ['画面', 'グイン', 'ﾛｸﾞｲﾝ'],
      แก้ไขหน้าเข้าสู่ระบบ: ['เข้าสู่', 'ระบบ'],
      '로그인화면 🚀': ['화면', '🚀'],
    };
    const { p } = await withTasks({
      ...Object.fromEntries(Object.keys(cases).map((title) => [title, ''])),
      甲乙丙和乙丙丁: '',
    });
    for (const [title, queries] of Object.entries(cases))
      for (const query of queries) expect(await titles(p, query), query).toEqual([title]);
    expect(await p.api.search({ query: '甲乙丙丁' })).toMatchObject({ results: [], total: 0 });
  });

  it('takes the query as text', async () => {
    const { p } = await withTasks({ 'Fix parse(x) in __proto__ constructor': '', Other: '' });
    for (const query of ['parse(', '"fix', '__proto__', 'constructor']) expect(await titles(p, query)).toHaveLength(1);
    for (const query of ['.*', '[', 'f.x', 'fix OR other']) expect(await titles(p, query)).toEqual([]);
  });

  it('shows the place of a word in a long line', async () => {
    const { p } = await withTasks({ Long: `${'é filler '.repeat(500)}needle ${'filler '.repeat(500)}` });
    expect((await p.api.search({ query: 'needle' })).results[0].snippet).toMatch(/^….{0,200}needle.{0,200}…$/);
  });

  it.each([
    ['read at each search', ''],
    ['worked into the index', ' pad'.repeat(50_000)],
  ])('is right after edits, moves and deletions that are %s', async (_, padding) => {
    const { p, ids } = await withTasks({ Gone: 'apple', Kept: 'apple', Edited: 'mango' });
    const before = fs.readFileSync(p.path(INDEX));
    fs.removeSync(p.path(p.folder(ids[0])));
    p.write(`${p.folder(ids[2])}/brief.md`, 'melon');
    p.write(`${p.folder(ids[2])}/notes/new.md`, `peach${padding}`);
    await p.api.updateTask({ task: ids[1], title: 'Renamed' });
    const archived = await p.task([{ id: 'archive', action: 'archive' }], {}, { title: 'Shelved' });
    await p.api.archive({ task: archived });
    await setTimeout(30);
    const expected = { apple: ['Renamed'], kept: [], mango: [], 'melon peach': ['Edited'] };
    for (const [query, found] of Object.entries(expected)) {
      expect(await titles(p, query), query).toEqual(found);
      expect((await p.api.search({ query, limit: 0 })).total, query).toBe(found.length);
    }
    expect((await p.api.search({ query: 'shelved' })).results).toMatchObject([{ task_id: archived, archived: true }]);
    expect(fs.readFileSync(p.path(INDEX)).equals(before)).toBe(!padding);
  });

  if (onFiles)
    it('follows a checkout, and keeps its index out of git', async () => {
      const p = await project();
      p.commitAll();
      p.git('checkout', '--quiet', '-b', 'other');
      await p.api.createTask({ title: 'Branch work' });
      p.commitAll();
      expect(await titles(p, 'branch')).toEqual(['Branch work']);
      expect(p.git('status', '--porcelain')).toBe('');
      p.git('checkout', '--quiet', 'main');
      expect(await titles(p, 'branch')).toEqual([]);
      p.git('merge', '--quiet', 'other');
      expect(await titles(p, 'branch')).toEqual(['Branch work']);
    });

  it('covers documents and pattern folders, without secrets, binaries or links', async () => {
    const { p } = await withTasks({});
    const outside = scratch();
    fs.outputFileSync(`${outside}/private.md`, 'factory');
    for (const [name, text] of Object.entries({
      'pool.ts': 'factory',
      'secrets.yaml': 'factory',
      'a.bin': 'factory\0',
    }))
      fs.outputFileSync(`${p.home}/patterns/${name}`, text);
    p.write('docs/api/design.md', '# Clients\n\nA factory.\n');
    fs.symlinkSync(outside, p.path('docs/out'));
    fs.symlinkSync(`${outside}/private.md`, p.path('docs/link.md'));
    await p.api.setConfig({ key: 'settings.search.folders', value: '["~/patterns", "missing"]' });
    await setTimeout(30);
    const { results, unread } = await p.api.search({ query: 'factory' });
    expect(results.map(({ kind, title }) => `${kind} ${title}`).sort()).toEqual([
      'document Clients (design)',
      'pattern pool',
    ]);
    expect(unread).toMatchObject([{ path: p.path('missing') }]);
    fs.moveSync(p.path('docs/api'), `${outside}/api`);
    fs.symlinkSync(`${outside}/api`, p.path('docs/api'));
    expect(await titles(p, 'factory')).toEqual(['pool']);
  });

  it('makes a broken index again, and searches a damaged task', async () => {
    const { p, ids } = await withTasks({ Sound: 'apple', Damaged: 'apple' });
    await p.damage(ids[1], () => '<<<<<<< {');
    for (const broken of ['', 'x'.repeat(500), fs.readFileSync(p.path(INDEX)).subarray(0, -4)]) {
      p.write(INDEX, broken);
      expect((await titles(p, 'apple')).sort()).toEqual([onFiles ? '' : 'Damaged', 'Sound']);
    }
  });
});

import { describe, expect, it } from 'vitest';
import { readDecomposition } from '../../src/artifact/decomposition.js';

const headings = (...titles: string[]) => titles.map((title) => `### ${title}\nScope.\n`).join('');
const titled = headings('Schema', 'API', 'API client');
const lettered = headings('A. Schema', 'B. API', 'C. API client');
const read = (children: string, order: string) => readDecomposition(`## Children\n${children}\n\n## Order\n${order}`);

/** What each child waits for, as in `|0|0,1`; or the descriptions of the violations. */
function waits(order: string, children = titled): string {
  const { children: found, violations } = read(children, order);
  return violations.map(({ description }) => description).join() || found.map(({ after }) => after.join()).join('|');
}

describe("a decomposition's children", () => {
  it('are its subheadings, each with the Markdown under it', () => {
    const children =
      '### Schema\n<!-- hint -->\nTables.\n\n#### Criteria\n```\n### Code\n```\n### `List<T>` API\nRoutes.';
    expect(read(children, '1. Schema\r\n2. List<T> API')).toEqual({
      violations: [],
      children: [
        { title: 'Schema', body: 'Tables.\n\n#### Criteria\n```\n### Code\n```', after: [] },
        { title: 'List<T> API', body: 'Routes.', after: [0] },
      ],
    });
  });

  it.each([
    headings('1. Schema', '2. API'),
    headings('C1: Schema', 'C2: API'),
    headings('Child A — Schema', 'Child B — API'),
    '- Schema: Scope.\n- API - Scope.',
    '1. **Schema** — Scope.\n2. **API:** Scope.',
    '- [ ] **A. Schema**\n  Scope.\n- [ ] **B. API**\n\n  Scope.\n\nA closing remark.',
    '- **C1**: Schema. Scope.\n- **C2**: API. Scope.',
    '- C1 **Schema**: Scope.\n- C2 **API**: Scope.',
    '| # | Title | Scope |\n|-|-|-|\n| 1 | Schema | Scope. |\n| 2 | API | Scope. |',
  ])('may be written as %j', (children) => {
    expect(read(children, '1. Schema\n2. API').children).toEqual([
      { title: 'Schema', body: expect.stringMatching(/^(Scope: )?Scope\.$/), after: [] },
      { title: 'API', body: expect.stringMatching(/^(Scope: )?Scope\.$/), after: [0] },
    ]);
  });

  it('keep what is nested under a list item', () => {
    const { children } = read('- Schema\n  - Tables\n    - Users\n  ```\n  sql\n  ```', 'One child.');
    expect(children).toEqual([{ title: 'Schema', body: '- Tables\n  - Users\n```\nsql\n```', after: [] }]);
  });

  it('keep a first word that only looks like a label', () => {
    const titles = ['S3: uploads', 'UI: dark mode', 'A new parser'];
    expect(read(headings(...titles), 'Any order.').children.map(({ title }) => title)).toEqual(titles);
  });

  it.each([
    ['Some prose.', 'no_children', 1],
    [headings('API', 'api'), 'invalid_child', 4],
    [headings('A. One', 'A. Two'), 'invalid_child', 4],
    [headings('<child title>'), 'invalid_child', 2],
  ])('are refused as %j', (children, type, line) => {
    expect(read(children, 'Any order.')).toMatchObject({ children: [], violations: [{ type, line }] });
  });

  it('need both sections', () => {
    expect(readDecomposition('').violations).toMatchObject([{ type: 'missing_section', section: 'Children' }]);
    expect(readDecomposition(`## Children\n${titled}`).violations).toMatchObject([{ section: 'Order' }]);
  });
});

describe("a decomposition's order", () => {
  it.each([
    ['1. Schema\n2. API\n3. API client', '|0|1'],
    ['1. Schema\n2. API, API client', '|0|0'],
    ['1. "api client" and **API**\n1. `Schema`.', '1,2||'],
    ['1. Schema (blocks API)\n2. API and API\n   client (both need Schema)', '|0|0'],
    ['1. Schema: the API builds on it\n2. In parallel:\n   - API\n   - API client', '|0|0'],
    ['1. Schema (2 days)\n2. After that, everything else', '|0|0'],
    ['1. Schema\n2. API, API client (after API)', '|0|0,1'],
    ['1. Schema\n2. API\n\nAPI client is independent.', '|0|'],
    ['Items run in order; children in one item may run in parallel.\n\n1. Schema, API\n2. API client', '||0,1'],
    ['1. 1\n2. 2 and 3', '|0|0'],
    ['1. Child 3\n2. Children 1 and 2', '2|2|'],
    ['- Phase 1: Schema\n- Phase 2: API, API client', '|0|0'],
    ['Schema -> API → API client', '|0|1'],
    ['First Schema. Then API and API client in parallel.', '|0|0'],
    ['- API depends on Schema\n- API client cannot start before API', '|0|1'],
    ['Schema before API. The rest in any order.', '|0|'],
    ['Schema, then API, and after that API client.', '|0|1'],
    ['Sequentially, as listed.', '|0|1'],
    ['API, Schema, API client, in that order.', '1||0'],
    ['Any order.', '||'],
    ['1. None', '||'],
    ['They are independent and can run in parallel.', '||'],
    ['Schema, API and API client have no dependencies.', '||'],
  ])('reads %j', (order, expected) => {
    expect(waits(order)).toBe(expected);
  });

  it.each([
    ['1. A\n2. B + C', '|0|0'],
    ['1. A: Schema, B — API\n2. C (API client)', '||0,1'],
    ['A -> B\nA -> C', '|0|0'],
    ['A -> (B, C)', '|0|0'],
    ['```mermaid\ngraph TD\n  A --> C\n  B --> C\n```', '||0,1'],
    ['After A, B and C.', '|0|0'],
  ])('reads labels in %j', (order, expected) => {
    expect(waits(order, lettered)).toBe(expected);
  });

  it('reads titles in any script, and titles that hold its own keywords', () => {
    expect(waits('1. 数据库\n2. 接口和界面', headings('数据库', '接口', '界面'))).toBe('|0|0');
    const tricky = headings('Retry after failure', 'Import, then export', 'Parser: v1.2');
    expect(waits('1. Parser: v1.2, Retry after failure\n2. Import, then export', tricky)).toBe('|0,2|');
  });

  it.each([
    ['1. Schema\n2. API', '"API client" has no place'],
    ['1. Shema\n2. API, API client', '"Shema" names no child'],
    ['1. Schema, API\n2. API, API client', '"API" is in two items'],
    ['1. Schema\n2. Backend\n   1. API\n   2. API client', 'numbered list inside'],
    ['1. API (after Schema)\n2. Schema, API client', 'can never start'],
    ['1. Schema\n2. API\n\nAPI client can run in parallel with API.', '"API client" has no place'],
    ['- Schema\n- API\n- API client', 'does not say which children wait'],
    ['Schema, API, API client', 'does not say which children wait'],
    ['Schema -> API, Schema -> API client', 'one chain or several'],
    ['API after Schema, API client after API', 'more than one dependency'],
    ['Schema and API are independent, API client needs both.', 'does not say'],
    ['Not in parallel.', 'what the order is not'],
    ['Schema first, and the others in parallel.', 'does not say'],
    ['Any order:\n\n1. Schema\n2. API\n3. API client', 'numbered list says otherwise'],
    ['', 'does not say which children wait'],
  ])('does not guess at %j', (order, cause) => {
    expect(waits(order)).toContain(cause);
  });

  it('reads a thousand children', () => {
    const titles = Array.from({ length: 1000 }, (_, at) => `Move table ${at}`);
    const { children } = read(headings(...titles), titles.map((title) => `1. ${title}`).join('\n'));
    expect(children.at(-1)).toEqual({ title: 'Move table 999', body: 'Scope.', after: [998] });
  });
});

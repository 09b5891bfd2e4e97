import type { Catalogue, Selection } from '../catalogue.js';
import type { Database } from './database.js';
import { everyTask } from './every-task.js';
import { inboxIn } from './queue.js';
import { storedLabels } from './task-columns.js';
import { checkedRecord, rowsIn } from './task-table.js';

function conditionOf({ archived, labels = [], isTop, ...exact }: Selection) {
  const given = Object.entries({
    'status = ?': exact.status,
    'workflow = ?': exact.workflow === undefined ? undefined : JSON.stringify(exact.workflow),
    'rank = -?::numeric': exact.priority,
    'labels @> ?': labels.length > 0 ? storedLabels(labels) : undefined,
    'parent_id = ?': exact.parent,
    "blocked_by <> '{}' AND blocked_by @> ARRAY[?]": exact.dependency,
    'follows_children = ?': exact.followsChildren,
  }).filter(([, value]) => value !== undefined);
  const terms = [
    archived ? 'archived_at IS NOT NULL' : 'NOT closed',
    ...(isTop ? ['NOT EXISTS (SELECT FROM owl_tasks WHERE id = t.parent_id AND project = $1)'] : []),
    ...given.map(([term], at) => term.replace('?', () => `$${at + 3}`)),
  ];
  return { condition: terms.join(' AND '), values: given.map(([, value]) => value) };
}

export class PostgresCatalogue implements Catalogue {
  constructor(private readonly database: Database) {}

  async damage(shown: { id: string }[]): ReturnType<Catalogue['damage']> {
    const ids = shown.map(({ id }) => id);
    return (await everyTask(this.database, (found) => void checkedRecord(found), ids)).damaged;
  }

  async select(selection: Selection, limit?: number): ReturnType<Catalogue['select']> {
    const { condition, values } = conditionOf(selection);
    const matching = `FROM owl_tasks t WHERE project = $1 AND ${condition}`;
    const order = selection.archived ? 'archived_at DESC, id DESC' : 'rank, created_at, id';
    const [found] = await this.database.query<{ page: { summary: string }[] | null; total: number }>(
      `SELECT (SELECT json_agg(head) FROM (SELECT summary ${matching} ORDER BY ${order} LIMIT $2) head) AS page,
        (SELECT count(*)::integer ${matching}) AS total`,
      limit,
      ...values,
    );
    return { rows: rowsIn(found?.page ?? []), total: found?.total ?? 0 };
  }

  async rowOf(id: string): ReturnType<Catalogue['rowOf']> {
    return rowsIn(await this.database.query('SELECT summary FROM owl_tasks WHERE project = $1 AND id = $2', id))[0];
  }

  async childrenOfAll(ids: string[]): ReturnType<Catalogue['childrenOfAll']> {
    const query = 'SELECT summary FROM owl_tasks WHERE project = $1 AND parent_id = ANY ($2)';
    return ids.length > 0 ? rowsIn(await this.database.query(query, ids)) : [];
  }

  inbox(limit?: number): ReturnType<Catalogue['inbox']> {
    return inboxIn(this.database, limit);
  }
}

import type { TaskRow, TaskSummary } from '../../store/record.js';
import { inWorkOrder } from '../../store/rows.js';
import { resolveId } from '../engine/current.js';
import { kinOf, upToDate } from '../engine/kin.js';
import { page, pageOf } from '../fields.js';
import { operation } from '../operation.js';
import { damageIn, withoutFlags } from '../tasks/list.js';

export interface TreeNode extends TaskSummary {
  children: TreeNode[];
}

export default operation({
  summary: 'Show tasks with their descendants.',
  access: 'reads',
  input: {
    task: {
      type: 'string',
      about: 'The task at the top. The default is every task that has no parent and is not closed.',
    },
    ...page,
  },
  async run(session, input) {
    const id = input.task && (await resolveId(session, input.task));
    if (id) await session.store.load(id);
    const kin = await kinOf(session);
    const ids = new Set(kin.rows.map((row) => row.id));
    const roots = kin.rows
      .filter((row) => (id ? row.id === id : !row.closed && !ids.has(row.parent_id ?? '')))
      .sort(inWorkOrder);
    const grow = async (rows: TaskRow[]): Promise<TreeNode[]> => {
      const nodes: TreeNode[] = [];
      for (const row of rows) {
        const children = await grow((kin.children.get(row.id) ?? []).toSorted(inWorkOrder));
        nodes.push({ ...withoutFlags(await upToDate(session, row, kin)), children });
      }
      return nodes;
    };
    return { tasks: await grow(pageOf(roots, input)), total: roots.length, ...damageIn(kin, input) };
  },
});

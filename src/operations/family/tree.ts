import type { TaskRow, TaskSummary } from '../../store/record.js';
import { byParent, inWorkOrder } from '../../store/rows.js';
import { resolveId } from '../engine/current.js';
import { lengthOf, upToDate } from '../engine/kin.js';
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
    const catalogue = await session.store.catalogue();
    const named = id ? [await catalogue.rowOf(id)].filter((row) => row !== undefined) : undefined;
    const tops = named
      ? { rows: pageOf(named, input), total: named.length }
      : await catalogue.select({ isTop: true }, lengthOf(input));
    const family = new Map(tops.rows.map((row) => [row.id, row]));
    for (let level = tops.rows; level.length > 0;) {
      level = (await catalogue.childrenOfAll(level.map((row) => row.id))).filter((row) => !family.has(row.id));
      for (const row of level) family.set(row.id, row);
    }
    const kin = { children: byParent([...family.values()]) };
    const grow = async (rows: TaskRow[]): Promise<TreeNode[]> => {
      const nodes: TreeNode[] = [];
      for (const row of rows) {
        const children = await grow((kin.children.get(row.id) ?? []).toSorted(inWorkOrder));
        nodes.push({ ...withoutFlags(await upToDate(session, row, kin)), children });
      }
      return nodes;
    };
    return {
      tasks: await grow(tops.rows),
      total: tops.total,
      ...(await damageIn(catalogue, [...family.values()], input)),
    };
  },
});

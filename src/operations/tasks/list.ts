import type { Catalogue, Selection } from '../../store/catalogue.js';
import type { TaskRow, TaskSummary } from '../../store/record.js';
import { blockersIn, isIn, orderOf } from '../../store/rows.js';
import { availableTasks } from '../engine/choice.js';
import { cleanLabels } from '../engine/creation.js';
import { currentId, resolveId } from '../engine/current.js';
import { allUpToDate, kinOf, lengthOf } from '../engine/kin.js';
import { page, pageOf } from '../fields.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';

export const withoutFlags = ({ closed, coding, unpromoted, ...summary }: TaskRow): TaskSummary => summary;

/** A damaged task has no row or an outdated one, and must not go unnoticed. */
export async function damageIn(catalogue: Catalogue, rows: { id: string }[], paging: Parameters<typeof pageOf>[1]) {
  const shown = pageOf(await catalogue.damage(rows), paging).map(({ task_id, error }) => ({
    task_id,
    message: error.message,
  }));
  return shown.length > 0 ? { damaged: shown } : {};
}

/** A parent's status may have changed since it was stored, so the store cannot filter parents by it. */
async function selected(session: Session, catalogue: Catalogue, selection: Selection, limit: number | undefined) {
  if (!selection.status) {
    const { rows, total } = await catalogue.select(selection, limit);
    return { rows: await allUpToDate(session, catalogue, rows), total };
  }
  const { rows, total } = await catalogue.select({ ...selection, followsChildren: false }, limit);
  const stored = await catalogue.select({ ...selection, status: undefined, followsChildren: true });
  const parents = (await allUpToDate(session, catalogue, stored.rows)).filter(
    ({ status }) => status === selection.status,
  );
  return { rows: [...rows, ...parents], total: total + parents.length };
}

async function blocked(session: Session, selection: Selection) {
  const { rows: all } = await kinOf(session);
  const blockersOf = blockersIn(all);
  const rows = all.filter(isIn(selection)).filter((row) => row.status === 'open' && blockersOf(row).length > 0);
  return { rows, total: rows.length };
}

async function ready(session: Session, { status, ...selection }: Selection) {
  const rows: TaskRow[] = [];
  for await (const { task } of availableTasks(session, selection.labels, isIn(selection)))
    if ((status ?? task.summary.status) === task.summary.status) rows.push(task.summary);
  return { rows, total: rows.length };
}

export default operation({
  summary: 'List the tasks that are not closed, the most important first.',
  access: 'reads',
  input: {
    status: { type: 'string', choices: ['open', 'done', 'abandoned'], about: 'Only tasks with this status.' },
    workflow: { type: 'string', about: 'Only tasks on this workflow.' },
    label: { type: 'strings', about: 'Only tasks with this label.' },
    priority: { type: 'integer', about: 'Only tasks of this priority.' },
    parent: { type: 'string', about: "Only this task's children." },
    blocked_by: { type: 'string', about: 'Only tasks that depend on this one.' },
    blocked: { type: 'boolean', about: 'Only tasks that wait for an unfinished dependency.' },
    ready: { type: 'boolean', about: 'Only unclaimed tasks that an agent could work on now.' },
    archived: { type: 'boolean', about: 'List the archive instead, the newest first.' },
    ...page,
  },
  async run(session, input) {
    const catalogue = await session.store.catalogue();
    const { archived, status, workflow, priority } = input;
    const selection = {
      archived,
      status,
      workflow,
      priority,
      labels: cleanLabels(input.label),
      parent: input.parent ? await resolveId(session, input.parent) : undefined,
      dependency: input.blocked_by ? await resolveId(session, input.blocked_by) : undefined,
    };
    const find = () => {
      if (input.ready) return input.blocked ? { rows: [], total: 0 } : ready(session, selection);
      return input.blocked ? blocked(session, selection) : selected(session, catalogue, selection, lengthOf(input));
    };
    const { rows, total } = await find();
    const tasks = pageOf(rows.sort(orderOf(selection)), input).map(withoutFlags);
    return { tasks, total, current: currentId(session) ?? null, ...(await damageIn(catalogue, tasks, input)) };
  },
});

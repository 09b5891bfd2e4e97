import type { TaskRow, TaskSummary } from '../../store/record.js';
import { blockersIn, inWorkOrder } from '../../store/rows.js';
import { availableTasks } from '../engine/choice.js';
import { cleanLabels } from '../engine/creation.js';
import { currentId, resolveId } from '../engine/current.js';
import { type Kin, kinOf, upToDate } from '../engine/kin.js';
import { page, pageOf } from '../fields.js';
import { operation } from '../operation.js';

export const withoutFlags = ({ closed, coding, unpromoted, ...summary }: TaskRow): TaskSummary => summary;

/** A damaged task has no row, and must not go missing unnoticed. */
export function damageIn({ damaged }: Kin, paging: Parameters<typeof pageOf>[1]) {
  const shown = pageOf(damaged, paging).map(({ task_id, error }) => ({ task_id, message: error.message }));
  return shown.length > 0 ? { damaged: shown } : {};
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
    const kin = await kinOf(session);
    const labels = cleanLabels(input.label);
    const parent = input.parent && (await resolveId(session, input.parent));
    const dependency = input.blocked_by && (await resolveId(session, input.blocked_by));
    const blockersOf = input.blocked ? blockersIn(kin.rows) : undefined;
    const matches = (row: TaskRow) =>
      (input.archived ? row.archived_at !== null : !row.closed) &&
      (input.workflow ?? row.workflow) === row.workflow &&
      (input.priority ?? row.priority) === row.priority &&
      (!parent || row.parent_id === parent) &&
      (!dependency || row.blocked_by.includes(dependency)) &&
      (!blockersOf || (row.status === 'open' && blockersOf(row).length > 0)) &&
      labels.every((label) => row.labels.includes(label));

    let rows: TaskRow[] = [];
    if (input.ready) for await (const { task } of availableTasks(session, labels, matches)) rows.push(task.summary);
    for (const row of input.ready ? [] : kin.rows.filter(matches)) rows.push(await upToDate(session, row, kin));
    if (input.status) rows = rows.filter(({ status }) => status === input.status);
    rows.sort(input.archived ? (a, b) => ((a.archived_at ?? '') < (b.archived_at ?? '') ? 1 : -1) : inWorkOrder);
    return {
      tasks: pageOf(rows, input).map(withoutFlags),
      total: rows.length,
      current: currentId(session) ?? null,
      ...damageIn(kin, input),
    };
  },
});

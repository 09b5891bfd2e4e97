// The columns that follow from a task's record, by which queries find it.
import type { TaskRecord } from '../../generated/task.js';
import { admitsChildren } from '../../machine/family.js';
import { outwardStatus } from '../../machine/state.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import { rowOf } from '../record.js';
import { decisionsIn, followsChildren, hasOwnWork, isUnfinished } from '../rows.js';
import type { Database } from './database.js';
import { findPin } from './pin-table.js';

/** A label may hold any character, and a column no NUL. */
export const storedLabels = (labels: string[]) => labels.map((label) => JSON.stringify(label));

/** What a parent knows of a child. A child's `tells` differs from its part of the parent's `heard` when there is news. */
const standing = (status: string, reopenings = 0) => `${status} ${reopenings}`;

function columnsOf(record: TaskRecord, workflow: Workflow | undefined) {
  const row = rowOf(record);
  const { children = {}, child_reopenings = {}, reopenings } = record.snapshot.context;
  return {
    id: record.id,
    record: JSON.stringify(record),
    summary: JSON.stringify(row),
    parent_id: row.parent_id,
    rank: -row.priority,
    created_at: row.created_at,
    workflow: JSON.stringify(row.workflow),
    status: row.status,
    archived_at: row.archived_at,
    closed: row.closed === true,
    labels: storedLabels(row.labels),
    blocked_by: row.blocked_by,
    is_open: row.status === 'open',
    unfinished: isUnfinished(row),
    has_work: hasOwnWork(row),
    follows_children: followsChildren(row),
    admits: !workflow || admitsChildren(workflow, record.snapshot),
    tells: standing(outwardStatus(record.snapshot), reopenings),
    heard: Object.entries(children)
      .map(([id, status]) => `${id} ${standing(status, child_reopenings[id])}`)
      .sort()
      .join(),
    decisions: decisionsIn(row),
    coding: row.coding === true,
    changed_at: record.last_event.at,
  };
}

/** Only a parent's columns need its workflow. One whose pin cannot be read holds up no child. */
export async function columnsOfAll(database: Database, records: TaskRecord[]) {
  const hashes = new Set(records.flatMap(({ workflow }) => (workflow.kind === 'composite_task' ? workflow.hash : [])));
  const workflows = new Map<string, Workflow>();
  for (const hash of hashes) {
    const pin = await findPin(database, hash);
    if (pin) workflows.set(hash, buildWorkflow(pin.definition));
  }
  return records.map((record) => columnsOf(record, workflows.get(record.workflow.hash)));
}

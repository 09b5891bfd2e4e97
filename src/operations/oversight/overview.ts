import type { TaskRow } from '../../store/record.js';
import { blockersIn, orderOf, waitsForPerson } from '../../store/rows.js';
import { type Kin, kinOf } from '../engine/kin.js';
import { pinnedOf, recordIfSound, unlessBroken } from '../engine/load.js';
import { waitingOn } from '../engine/waiting.js';
import { page } from '../fields.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';
import { damageIn, withoutFlags } from '../tasks/list.js';

const STATES = ['waiting', 'working', 'ready', 'blocked', 'done', 'abandoned', 'archived'] as const;

export type State = (typeof STATES)[number];

function stateOf(row: TaskRow, isBlocked: boolean, isClaimed: boolean): State {
  if (row.closed) return 'archived';
  if (row.status !== 'open') return row.unpromoted ? 'ready' : row.status;
  const steps = Object.values(row.at);
  if (steps.some(waitsForPerson)) return 'waiting';
  if (isBlocked || steps.length === 0) return 'blocked';
  return isClaimed || steps.some((status) => status !== 'ready') ? 'working' : 'ready';
}

/** For each task, those that hold it up. What holds a child up from above is the same for its siblings, and is read once. */
async function holdUpsIn(session: Session, { rows, children }: Kin): Promise<(row: TaskRow) => string[]> {
  const fromAbove = new Map<string | null, string[]>();
  for (const [parent_id, siblings] of children)
    if (parent_id !== null && siblings.some(({ status }) => status === 'open'))
      fromAbove.set(parent_id, await waitingOn(session, { parent_id, blocked_by: [] }));
  const blockersOf = blockersIn(rows);
  return (row) => [...blockersOf(row), ...(fromAbove.get(row.parent_id) ?? [])];
}

/** The index does not hold these, so they are read only for the rows that are shown. */
async function effortOf(session: Session, id: string) {
  const record = await recordIfSound(session, id);
  const pinned = record && (await unlessBroken(pinnedOf(session, record)));
  return {
    spent: record?.snapshot.context.spent,
    budget: pinned?.workflow.definition.budget,
    changed_at: record?.last_event.at,
  };
}

export default operation({
  summary: 'List one page of the tasks by state, with their families, dependencies, claims and spent budgets.',
  access: 'reads',
  input: {
    state: { type: 'string', choices: STATES, about: 'Without it, a search or a parent, the archive is left out.' },
    search: { type: 'string', about: 'Words that the id, title, labels or claimant must all hold.' },
    workflow: { type: 'string', about: 'Only tasks on this workflow.' },
    label: { type: 'string', about: 'Only tasks with this label.' },
    parent: { type: 'string', about: "Only this task's children." },
    offset: { type: 'integer', min: 0, about: 'How many to pass over.' },
    limit: page.limit,
  },
  async run(session, { state: wanted, search = '', workflow, label, parent, offset = 0, limit = 50 }) {
    const kin = await kinOf(session);
    const catalogue = await session.store.catalogue();
    const claims = new Map(
      (await session.store.claims()).filter(({ is_live }) => is_live).map((claim) => [claim.task_id, claim]),
    );
    const blockersOf = await holdUpsIn(session, kin);
    const words = search.normalize().toLowerCase().split(/\s+/).filter(Boolean);
    const textOf = ({ id, title, labels }: TaskRow) =>
      [id, title, ...labels, claims.get(id)?.by].join(' ').normalize().toLowerCase();
    const matches = (row: TaskRow) =>
      (!workflow || row.workflow === workflow) &&
      (!label || row.labels.includes(label)) &&
      (!parent || row.parent_id === parent) &&
      words.every((word) => textOf(row).includes(word));

    const groups = new Map<State, TaskRow[]>(STATES.map((state) => [state, []]));
    for (const row of kin.rows.filter(matches))
      groups.get(stateOf(row, blockersOf(row).length > 0, claims.has(row.id)))?.push(row);
    const listed = [...groups]
      .filter(([state]) => (wanted ? state === wanted : state !== 'archived' || words.length > 0 || parent))
      .flatMap(([state, rows]) =>
        rows.sort(orderOf({ archived: state === 'archived' })).map((row) => ({ state, row })),
      );

    const titles = new Map(kin.rows.map(({ id, title }) => [id, title]));
    const named = (id: string) => ({ id, title: titles.get(id) ?? id });
    const tasks = [];
    for (const { state, row } of listed.slice(offset, offset + limit)) {
      const children = kin.children.get(row.id) ?? [];
      tasks.push({
        ...withoutFlags(row),
        state,
        parent: row.parent_id === null ? undefined : named(row.parent_id),
        children: { total: children.length, open: children.filter(({ status }) => status === 'open').length },
        waits_for: row.status === 'open' ? [...new Set(blockersOf(row))].map(named) : [],
        claimed_by: claims.get(row.id)?.by,
        ...(await effortOf(session, row.id)),
      });
    }
    return {
      tasks,
      total: listed.length,
      counts: [...groups].map(([state, rows]) => ({ state, count: rows.length })),
      workflows: [...new Set(kin.rows.map((row) => row.workflow))].sort(),
      labels: [...new Set(kin.rows.flatMap((row) => row.labels))].sort(),
      ...(await damageIn(catalogue, tasks, {})),
    };
  },
});

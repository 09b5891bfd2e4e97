// Fills a project on PostgreSQL quickly, with copies of a few tasks that were really taken to their states.
import assert from 'node:assert/strict';
import type { TaskRecord } from '../src/generated/task.js';
import type { EventOf, TaskEvent } from '../src/machine/state.js';
import { openProject } from '../src/project/project.js';
import { PostgresStore } from '../src/store/postgres/postgres-store.js';
import { addEvents, putRecords } from '../src/store/postgres/task-table.js';
import { changeOf } from '../src/store/record.js';
import type { TaskChange } from '../src/store/store.js';
import { owlProject } from './owl-project.js';

const BATCH = 2000;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const BEGINNING = Date.parse('2020-01-01T00:00:00Z');

/** `early` is a parent that does not admit children yet, and `finished` is one that is done, with its `child`. */
export type Kind = 'open' | 'waiting' | 'done' | 'archived' | 'early' | 'parent' | 'finished';

export interface Copy extends Partial<
  Pick<EventOf<'task.created'>, 'priority' | 'labels' | 'blocked_by' | 'parent_id'>
> {
  kind: Kind;
  child?: string;
}

/** Ids are spread as evenly as random ones. */
const idAt = (position: number) =>
  `TASK-${((position * 10_368_889) % 2 ** 24).toString(16).toUpperCase().padStart(6, '0')}`;

const steps = (...list: Record<string, unknown>[]) =>
  list.map((step, at) => ({ session_type: 'execution', ...(at > 0 && { requires: [list[at - 1]?.id] }), ...step }));

const WORKFLOWS = [
  { id: 'job', steps: steps({ id: 'work', gates: [{ approve: 'Is it right?' }] }) },
  { id: 'family', kind: 'composite_task', steps: steps({ id: 'split' }, { id: 'gather', requires_children: true }) },
];

export async function postgresProject(folder: string, url: string) {
  const { workspace, owl } = await owlProject(folder, 0);
  workspace.env.OWL_DATABASE_URL = url;
  await owl.setConfig({ key: 'settings.storage.backend', value: 'postgres' });
  for (const workflow of WORKFLOWS) await owl.newWorkflow({ id: workflow.id, body: JSON.stringify(workflow) });
  workspace.commitAll();
  return { workspace, owl, store: new PostgresStore(openProject(workspace.root), url) };
}

export type PostgresProject = Awaited<ReturnType<typeof postgresProject>>;

async function modelsIn({ owl, store }: PostgresProject) {
  const create = async (workflow?: string) => (await owl.createTask({ title: 'Work', workflow })).task.id;
  const complete = async (task: string, step: string) => {
    await owl.startStep({ task, step });
    await owl.completeStep({ task, step });
    return task;
  };
  const finish = async (task: string) => {
    await owl.approve({ task: await complete(task, 'work'), step: 'work' });
    return task;
  };
  const ids: Record<Kind, string> = {
    open: await create(),
    waiting: await complete(await create('job'), 'work'),
    done: await finish(await create('job')),
    archived: await finish(await create('job')),
    early: await create('family'),
    parent: await complete(await create('family'), 'split'),
    finished: await complete(await create('family'), 'split'),
  };
  await owl.archive({ task: ids.archived });
  const { task } = (await owl.createChild({ parent: ids.finished, title: 'Work', workflow: 'job' })) as {
    task: { id: string };
  };
  const child = await finish(task.id);
  await complete(ids.finished, 'gather');

  const texts = new Map<string, { text: string; began: number }>();
  for (const [kind, id] of Object.entries(ids)) {
    const { record, events } = await store.history(id);
    const text = JSON.stringify([record?.snapshot, events.map(({ id, state, ...event }) => event)]);
    texts.set(kind, { text, began: Date.parse(record?.created_at ?? '') });
  }
  for (const table of ['owl_tasks', 'owl_events'])
    await store.database.query(`DELETE FROM ${table} WHERE project = $1`);
  return (position: number, { kind, child: own = child, ...facts }: Copy): TaskChange => {
    const id = idAt(position);
    const model = texts.get(kind) ?? assert.fail(kind);
    const shifted = (time: string) =>
      new Date(Date.parse(time) - model.began + BEGINNING + position * 1000).toISOString();
    const text = model.text.replaceAll(ids[kind], id).replaceAll(child, own).replace(TIME, shifted);
    const [snapshot, [created, ...later]] = JSON.parse(text) as [TaskRecord['snapshot'], TaskEvent[]];
    if (facts.parent_id) snapshot.context.is_child = true;
    const first = { ...created, ...facts, title: `Work ${position}` } as TaskEvent;
    return changeOf(id, { seq: 0 }, [first, ...later], snapshot);
  };
}

/** Gives an empty project `size` tasks. The one at a position has the id `idAt(position)`, and is older than the next. */
export async function seed(project: PostgresProject, size: number, copyAt: (position: number) => Copy): Promise<void> {
  const { database } = project.store;
  const copy = await modelsIn(project);
  for (let from = 0; from < size; from += BATCH) {
    const changes = Array.from({ length: Math.min(BATCH, size - from) }, (_, at) => copy(from + at, copyAt(from + at)));
    const records = changes.map(({ record }) => record);
    await database.transaction(() => Promise.all([addEvents(database, changes), putRecords(database, records)]));
  }
  for (let position = 0; position < size; position += Math.ceil(size / 40) | 1)
    assert.ok(await project.owl.replay({ task: idAt(position), verify: true }));
}

/** Of each twenty tasks, some are in every state. Whatever is more important than the default has no work to give. */
export function untidy(position: number): Copy {
  const labels = position % 3 ? [] : [`area-${position % 17}`];
  const before = idAt(position - 1);
  const special: Copy[] = [
    { kind: 'waiting', priority: 3 },
    { kind: 'open', priority: 2, blocked_by: [before] },
    { kind: 'open', priority: 5, blocked_by: [before] },
    { kind: 'early', priority: -1 },
    { kind: 'open', priority: 4, parent_id: before },
    { kind: 'parent', priority: 1 },
    { kind: 'waiting', parent_id: before },
    { kind: 'finished', priority: 2, child: idAt(position + 1) },
    { kind: 'done', parent_id: before },
  ];
  return { labels, ...(special[position % 20] ?? { kind: position % 20 < 14 ? 'open' : 'archived' }) };
}

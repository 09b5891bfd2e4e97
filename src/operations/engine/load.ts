import { isError, OwlError } from '../../errors.js';
import type { TaskRecord } from '../../generated/task.js';
import { limits } from '../../limits.js';
import type { Tree } from '../../machine/state.js';
import type { StoredTask } from '../../store/store.js';
import { buildWorkflow } from '../../workflow/workflow.js';
import type { Session } from '../session.js';
import { resolveId } from './current.js';
import { remediesIn } from './remedies.js';
import { type Pinned, Task } from './task.js';

/** A pin's hash names its content, so what was built from it stays right for as long as the process lives. */
const pins = new Map<string, Pinned>();

export async function pinnedOf(
  session: Session,
  { id, workflow: { hash } }: Pick<TaskRecord, 'id' | 'workflow'>,
): Promise<Pinned> {
  const known = pins.get(hash);
  if (known) return known;
  const pin = await session.store.pinned(hash);
  if (!pin) {
    const remedies = remediesIn(session.project);
    throw new OwlError(
      'task_damaged',
      `${id} is damaged: its pinned workflow, ${remedies.pin(hash)}, is missing or was edited.`,
      { fix: `Restore it from ${remedies.pinSource}, or run: owl doctor --fix`, details: { task_id: id } },
    );
  }
  return rememberPin(hash, { pin, workflow: buildWorkflow(pin.definition) });
}

export function rememberPin(hash: string, pinned: Pinned): Pinned {
  if (!pins.has(hash)) pins.set(hash, pinned);
  return pins.get(hash) ?? pinned;
}

/** A stored task with its descendants, brought up to date with what they have done since its last event. */
export async function restore(session: Session, stored: StoredTask, tree?: Tree, depth = 0): Promise<Task> {
  const { id, workflow } = stored.record;
  const hasChildren = workflow.kind === 'composite_task' && depth <= limits.familyDepth;
  const { tasks, damaged } = hasChildren ? await session.store.children(id) : { tasks: [], damaged: [] };
  const children: Task[] = [];
  for (const child of tasks) {
    const restored = await unlessBroken(restore(session, child, undefined, depth + 1));
    if (restored) children.push(restored);
    else damaged.push(child.record.id);
  }
  return new Task(session, stored, await pinnedOf(session, stored.record), children, damaged, tree);
}

export async function loadTask(session: Session, given: string | undefined): Promise<Task> {
  return restore(session, await session.store.load(await resolveId(session, given)));
}

export function loadRow(session: Session, { id }: { id: string }): Promise<Task | undefined> {
  return unlessBroken(session.store.load(id).then((stored) => restore(session, stored)));
}

/** A task's parent, its parent and so on, as far as they can be read. Nothing of them is restored or written. */
export async function ancestorsOf(
  session: Session,
  { parent_id }: Pick<TaskRecord, 'parent_id'>,
): Promise<StoredTask[]> {
  const ancestors: StoredTask[] = [];
  for (let id = parent_id; id && ancestors.length <= limits.familyDepth; id = ancestors.at(-1)?.record.parent_id) {
    const stored = await unlessBroken(session.store.load(id));
    if (!stored) break;
    ancestors.push(stored);
  }
  return ancestors;
}

export async function lineageOf(session: Session, child: Pick<TaskRecord, 'parent_id'>): Promise<TaskRecord[]> {
  return (await ancestorsOf(session, child)).map(({ record }) => record);
}

export async function recordIfSound(session: Session, id: string): Promise<TaskRecord | undefined> {
  return unlessBroken(session.store.load(id).then(({ record }) => record));
}

/** A task that is damaged or gone breaks only itself. */
export async function unlessBroken<T>(loading: Promise<T>): Promise<T | undefined> {
  try {
    return await loading;
  } catch (error) {
    if (isError(error, 'task_damaged', 'task_not_found', 'format_too_new')) return undefined;
    throw error;
  }
}

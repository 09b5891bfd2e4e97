import { isError, OwlError } from '../../errors.js';
import type { TaskRecord } from '../../generated/task.js';
import { COPIES } from '../../project/project.js';
import { copiedTasks } from '../../store/copied.js';
import { Layout } from '../../store/filesystem/layout.js';
import type { TaskRow } from '../../store/record.js';
import type { Session } from '../session.js';
import { sendTo } from './change.js';
import { cyclesIn, entangled } from './dependencies.js';
import { loadTask } from './load.js';
import { remediesIn } from './remedies.js';
import { repairPin, repairTask } from './repair.js';
import { ensureWorktree } from './slices.js';
import { lacksWorktree } from './workspace.js';

export interface Problem {
  code:
    | 'task_damaged'
    | 'interrupted_change'
    | 'orphan'
    | 'missing_dependency'
    | 'dependency_cycle'
    | 'missing_worktree'
    | 'hidden_tasks'
    | 'dead_claim';
  task_id: string | null;
  message: string;
  fix: string;
}

/** What `mend` returns, if anything, is added to the report. */
export type Diagnosis = Problem & { mend?: () => Promise<object | undefined> };

const FIX = 'owl doctor --fix';

const mendedBy = (work: () => Promise<unknown>) => ({ fix: FIX, mend: () => work().then(() => undefined) });

function damage(session: Session, task_id: string, error: unknown): Diagnosis {
  const { message, code, fix } = OwlError.from(error);
  const remedy = code === 'task_damaged' ? { fix: FIX, mend: () => repairTask(session, task_id) } : { fix };
  return { code: 'task_damaged', task_id, message, ...remedy };
}

/** Looks at what goes with a record that agrees with the end of its log. */
async function* examineFiles(session: Session, task_id: string, soundPins: Set<string>): AsyncGenerator<Diagnosis> {
  const { source, dropRecord } = remediesIn(session.project);
  let record: TaskRecord | undefined;
  try {
    // The fresh listing has found the record sound.
    record = (await session.store.history(task_id)).record as TaskRecord | undefined;
  } catch (error) {
    if (!isError(error, 'task_damaged')) throw error;
    // A replay would stop at the bad line, and lose progress that the record still has.
    const fix = `Restore that event from ${source}. Or, to go back to what the rest of the log shows, ${dropRecord(task_id)} and run: ${FIX}`;
    yield { code: 'task_damaged', task_id, message: error.message, fix };
  }
  // Loading a task from a database also copies its files, which is too much to do for every task.
  yield* examineRecord(session, record ?? (await session.store.load(task_id)).record, soundPins);
}

async function* examineRecord(session: Session, record: TaskRecord, soundPins: Set<string>): AsyncGenerator<Diagnosis> {
  const { id: task_id, workflow } = record;
  if (soundPins.has(workflow.hash) || (await session.store.pinned(workflow.hash))) soundPins.add(workflow.hash);
  else {
    const message = `The pinned workflow of ${task_id}, ${remediesIn(session.project).pin(workflow.hash)}, is missing or was edited.`;
    yield { code: 'task_damaged', task_id, message, ...mendedBy(() => repairPin(session, record)) };
  }
  if (lacksWorktree(session.project, record)) {
    const message = `The worktree of the slice ${task_id} is not in this checkout.`;
    yield { code: 'missing_worktree', task_id, message, ...mendedBy(() => ensureWorktree(session, record)) };
  }
}

/** Each clone can be sound, and their merge still leave links that lead nowhere or in a circle. */
function* examineLinks(session: Session, rows: TaskRow[], damaged: Set<string>): Generator<Diagnosis> {
  const byId = new Map(rows.map((row) => [row.id, row]));
  const isMissing = (id: string) => !byId.has(id) && !damaged.has(id);
  const open = rows.filter(({ status }) => status === 'open');
  const [suspects, cycleThrough] = [entangled(open), cyclesIn(open)];
  const inCycle = new Set<string>();
  for (const { id: task_id, parent_id, blocked_by, status, archived_at } of rows) {
    if (parent_id && isMissing(parent_id)) {
      const message = `${task_id} is a child of ${parent_id}, which is not here.`;
      yield { code: 'orphan', task_id, message, fix: 'Merge or restore the branch that has the parent.' };
    } else if (parent_id && byId.get(parent_id)?.closed && !archived_at) {
      const follow = async () => sendTo(await loadTask(session, task_id), { type: 'task.archived', with_parent: true });
      const remedy = status === 'open' ? { fix: `Finish or abandon it, then run: ${FIX}` } : mendedBy(follow);
      yield { code: 'orphan', task_id, message: `${parent_id} was archived without its child ${task_id}.`, ...remedy };
    }
    for (const other of status === 'open' ? blocked_by : []) {
      const fix = `owl task dep rm ${task_id} --on ${other}`;
      if (isMissing(other))
        yield {
          code: 'missing_dependency',
          task_id,
          message: `${task_id} waits for ${other}, which is not here.`,
          fix,
        };
      const cycle = suspects.has(other) && !inCycle.has(task_id) && cycleThrough(task_id, other);
      if (!cycle) continue;
      for (const member of cycle) inCycle.add(member);
      yield {
        code: 'dependency_cycle',
        task_id,
        message: `These tasks wait for each other: ${cycle.join(' -> ')}.`,
        fix,
      };
    }
  }
}

/** A merge, a config that was edited by hand, or a move that was cut short leaves folders that no command reads. */
function* examineShelves({ project: { config, roles } }: Session): Generator<Diagnosis> {
  const [first, ...others] = config.settings.storage.backend === 'filesystem' ? [] : new Layout(roles).held();
  if (!first) return;
  const folders = first.folder + (others.length > 0 ? ` and ${others.length} more` : '');
  const message = `The project's tasks are in PostgreSQL, so no command sees what is in ${folders}.`;
  yield { code: 'hidden_tasks', task_id: first.id, message, fix: 'owl store move --to postgres' };
}

/** A config that was edited by hand, or overwritten, can lead away from the database that this checkout has used. */
function* examineCopies({ project }: Session): Generator<Diagnosis> {
  const [task_id] = copiedTasks(project);
  if (!task_id) return;
  const message = `The project has no tasks, yet ${COPIES} shows that this checkout had some from a database.`;
  const fix = `Restore settings.storage.backend and project.key in .owl/config.yaml. If those tasks are gone for good, delete ${COPIES}.`;
  yield { code: 'hidden_tasks', task_id, message, fix };
}

/** Everything that is wrong with a project's stored state. */
export async function* examine(session: Session): AsyncGenerator<Diagnosis> {
  const { store } = session;
  yield* examineShelves(session);
  const { rows, damaged } = await store.list({ fresh: true });
  if (rows.length + damaged.length === 0) yield* examineCopies(session);
  const broken = new Map(damaged.map(({ task_id, error }) => [task_id, error]));
  for (const [id, error] of broken) yield damage(session, id, error);
  const soundPins = new Set<string>();
  for (const { id } of rows) yield* examineFiles(session, id, soundPins);
  yield* examineLinks(session, rows, new Set(broken.keys()));
  for (const { task_id, by, expires_at } of (await store.claims()).filter((claim) => !claim.is_live)) {
    const end = () => store.changeClaim(task_id, (present) => (present?.is_live ? present : undefined));
    const message = `The claim of ${by} on ${task_id} ran out at ${expires_at}.`;
    yield { code: 'dead_claim', task_id, message, ...mendedBy(end) };
  }
}

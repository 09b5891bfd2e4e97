import { existsSync } from 'node:fs';
import { OwlError } from '../../errors.js';
import type { TaskRow } from '../../store/record.js';
import { isLive } from '../engine/claims.js';
import { pinnedOf } from '../engine/load.js';
import { repairTask } from '../engine/repair.js';
import { worktreePath } from '../engine/workspace.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';

interface Problem {
  code: 'task_damaged' | 'interrupted_change' | 'orphan' | 'missing_dependency' | 'missing_worktree' | 'dead_claim';
  task_id: string | null;
  message: string;
  fix: string;
}

type Diagnosis = Problem & { mend?: () => Promise<object> };

const FIX = 'owl doctor --fix';

function damage(session: Session, task_id: string, error: unknown): Diagnosis {
  const { message, code, fix } = OwlError.from(error);
  const mendable = code === 'task_damaged';
  return {
    code: 'task_damaged',
    task_id,
    message,
    fix: mendable ? FIX : fix,
    mend: mendable ? () => repairTask(session, task_id) : undefined,
  };
}

async function* examineTask(
  session: Session,
  { id, parent_id, blocked_by, status, unpromoted }: TaskRow,
  known: Set<string>,
): AsyncGenerator<Diagnosis> {
  const { store, project } = session;
  try {
    const { record } = await store.load(id);
    await pinnedOf(session, record);
    await store.events(id);
    if (record.slice && (status === 'open' || unpromoted) && !existsSync(worktreePath(project, record.slice.folder))) {
      const fix = `git worktree add .owl/worktrees/${record.slice.folder} ${record.slice.branch}`;
      yield {
        code: 'missing_worktree',
        task_id: id,
        message: `The worktree of the slice ${id} is not in this checkout.`,
        fix,
      };
    }
  } catch (error) {
    yield damage(session, id, error);
  }
  if (parent_id && !known.has(parent_id)) {
    yield {
      code: 'orphan',
      task_id: id,
      message: `${id} is a child of ${parent_id}, which is not here.`,
      fix: 'Merge or restore the branch that has the parent.',
    };
  }
  for (const missing of status === 'open' ? blocked_by.filter((other) => !known.has(other)) : []) {
    yield {
      code: 'missing_dependency',
      task_id: id,
      message: `${id} waits for ${missing}, which is not here.`,
      fix: `owl task dep rm ${id} --on ${missing}`,
    };
  }
}

async function* examine(session: Session): AsyncGenerator<Diagnosis> {
  const { store } = session;
  const { rows, damaged } = await store.list({ fresh: true });
  const broken = new Map(damaged.map(({ task_id, error }) => [task_id, error]));
  const known = new Set([...rows.map(({ id }) => id), ...broken.keys()]);
  for (const [id, error] of broken) yield damage(session, id, error);
  for (const row of rows) if (!broken.has(row.id)) yield* examineTask(session, row, known);
  for (const { task_id, by, expires_at } of (await store.claims()).filter((claim) => !isLive(claim))) {
    const mend = () =>
      store.changeClaim(task_id, (present) => (present && isLive(present) ? present : undefined)).then(() => ({}));
    yield {
      code: 'dead_claim',
      task_id,
      message: `The claim of ${by} on ${task_id} ran out at ${expires_at}.`,
      fix: FIX,
      mend,
    };
  }
}

export default operation({
  summary: 'Find damaged or conflicted tasks, interrupted changes, orphans and dead claims.',
  description:
    'A damaged task is rebuilt from its log. Events that no longer apply are kept, and marked void. What cannot be replayed is left as it is.',
  access: 'writes',
  input: { fix: { type: 'boolean', about: 'Mend what can be mended.' } },
  async run(session, input) {
    const diagnoses: Diagnosis[] = [];
    for await (const diagnosis of examine(session)) diagnoses.push(diagnosis);
    const problems: Problem[] = [];
    const fixed: Omit<Problem, 'fix'>[] = session.store.recovered
      ? [{ code: 'interrupted_change', task_id: null, message: 'An interrupted change was taken back.' }]
      : [];
    for (const { mend, fix, ...problem } of diagnoses) {
      try {
        if (input.fix && mend) fixed.push({ ...problem, ...(await mend()) });
        else problems.push({ ...problem, fix });
      } catch (error) {
        if (!(error instanceof OwlError)) throw error;
        problems.push({ ...problem, message: error.message, fix: error.fix });
      }
    }
    const [first] = problems;
    if (!first) return { problems, fixed };
    const more = problems.length > 1 ? ` (${problems.length} problems in all)` : '';
    throw new OwlError('problems_found', first.message + more, { fix: first.fix, details: { problems, fixed } });
  },
});

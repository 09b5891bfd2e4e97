import { OwlError } from '../../errors.js';
import { type Diagnosis, examine, type Problem } from '../engine/diagnosis.js';
import { repairTask } from '../engine/repair.js';
import { replayAll } from '../history/replay.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';

/** Tasks whose log ends where it should, and does not lead there. Replaying them all is too slow for a mere look. */
async function unreplayable(session: Session, known: Diagnosis[]): Promise<Diagnosis[]> {
  const damaged = new Set(known.flatMap(({ code, task_id }) => (code === 'task_damaged' ? [task_id] : [])));
  const { problems } = await replayAll(session);
  return problems
    .filter(({ task_id }) => !damaged.has(task_id))
    .map((problem) => ({
      code: 'task_damaged',
      ...problem,
      fix: 'owl doctor --fix',
      mend: () => repairTask(session, problem.task_id),
    }));
}

export default operation({
  summary: 'Find damaged or conflicted tasks, interrupted changes, orphans and dead claims.',
  description:
    'A damaged task is rebuilt from its log. Events that no longer apply are kept, and marked void. What cannot be replayed is left as it is.',
  access: 'writes',
  input: { fix: { type: 'boolean', about: 'Also replay every log, and mend what can be mended.' } },
  async run(session, input) {
    const diagnoses = await Array.fromAsync(examine(session));
    if (input.fix) diagnoses.push(...(await unreplayable(session, diagnoses)));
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

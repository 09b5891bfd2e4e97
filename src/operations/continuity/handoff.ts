import type { Handoff } from '../../generated/handoff.js';
import { refusesWriting } from '../../machine/permissions.js';
import { checkClaim, upkeepClaim } from '../engine/claims.js';
import { loadTask } from '../engine/load.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';
import { handoffPath, handoffsIn, saveHandoff } from './handoff-files.js';
import { knownOf } from './knowledge.js';

const said = (notes: string[] = []) => notes.map((note) => note.trim()).filter(Boolean);

export default operation({
  summary: 'Record what the next session needs to know. The task stays as it is.',
  description: 'Owl adds the last event, the steps, the branch, the commit and the changed files by itself.',
  access: 'works',
  input: {
    task,
    summary: { type: 'string', about: 'Where the work stands, and what you were about to do.' },
    decision: { type: 'strings', about: 'A decision that no artifact holds, with its reason.' },
    gap: { type: 'strings', about: 'Something left undone or unchecked.' },
    question: { type: 'strings', about: 'An open question.' },
  },
  async run(session, input) {
    const loaded = await loadTask(session, input.task);
    const { id } = loaded;
    const { at, by } = session.stamp();
    const handoff: Handoff = {
      format: 1,
      at,
      by,
      summary: input.summary?.trim() || undefined,
      decisions: said(input.decision),
      gaps: said(input.gap),
      questions: said(input.question),
      known: await knownOf(loaded),
    };
    // Names sort by time, and two clones never choose the same one. A retry knows its own by the ending.
    const ending = `-${session.unique('handoff').toString('hex', 0, 4)}`;
    const { name, path } = await session.store.transact(async (transaction) => {
      const { record, folder } = await session.store.load(id);
      const earlier = session.isRetry && handoffsIn(folder).saved.find((each) => each.name.endsWith(ending));
      if (earlier) return { name: earlier.name, path: handoffPath(folder, earlier.name) };
      const refusal = refusesWriting(record.snapshot.context);
      if (refusal) throw loaded.error(refusal);
      await checkClaim(session, id);
      const fresh = at.replace(/[-:.]/g, '') + ending;
      saveHandoff(transaction, folder, { name: fresh, handoff });
      return { name: fresh, path: handoffPath(folder, fresh) };
    });
    await upkeepClaim(session, id, false);
    const { event, branch, commit, changed_files = [] } = handoff.known;
    return {
      task_id: id,
      name,
      path,
      recorded: { event: event.seq, branch, commit, changed_files: changed_files.length },
      command: `owl resume ${id}`,
    };
  },
});

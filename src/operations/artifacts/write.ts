import { limits } from '../../limits.js';
import { refusesWriting } from '../../machine/permissions.js';
import { checkSize } from '../../project/files.js';
import { checkArtifact } from '../engine/artifact-checks.js';
import { pathOf } from '../engine/artifact-files.js';
import { changeTask } from '../engine/change.js';
import { checkClaim, upkeepClaim } from '../engine/claims.js';
import { boundId } from '../engine/current.js';
import { loadTask } from '../engine/load.js';
import type { Task } from '../engine/task.js';
import { artifact, task } from '../fields.js';
import { invalid, operation } from '../operation.js';

/** A parent stays current while its children work, and would lose its own finished artifact to one meant for them. */
function refuseMixUp(parent: Task, key: string): void {
  const isAtWork = ({ summary, workflow }: Task) => summary.status === 'open' && workflow.artifacts.has(key);
  const child = parent.context.artifacts[key] && [...parent.descendants()].find(isAtWork);
  if (child)
    throw invalid(
      `The current task, ${parent.id}, has handed in its ${key}, and ${child.id} below it has one too. Nothing was written.`,
      `Name the task, as in: owl artifact write ${child.id} ${key} --body -`,
    );
}

export default operation({
  summary: 'Write an artifact. A draft that breaks its rules is saved too, and the result lists its violations.',
  access: 'works',
  input: { task, artifact, body: { type: 'document', required: true, about: "The artifact's text." } },
  async run(session, { body, ...input }) {
    checkSize('The artifact', Buffer.byteLength(body), limits.artifactBytes);
    if (!body.trim()) throw invalid('The body is empty, so nothing was written.', 'Pipe the text into --body -.');
    const loaded = await loadTask(session, input.task);
    const { key, valid, violations } = await checkArtifact(loaded, input.artifact, false, body);
    if (input.task === undefined && boundId(session) === undefined) refuseMixUp(loaded, key);
    const { task: written } = await changeTask(loaded, async (fresh, transaction) => {
      const refusal = refusesWriting(fresh.context);
      if (refusal) throw fresh.error(refusal);
      await checkClaim(session, fresh.id);
      transaction.write(pathOf(fresh, key), body);
    });
    await upkeepClaim(session, loaded.id, false);
    return { task_id: loaded.id, key, path: pathOf(written, key), bytes: Buffer.byteLength(body), valid, violations };
  },
});

import { join } from 'node:path';
import { isError } from '../../../errors.js';
import { stepWithAction } from '../../../operations/engine/action.js';
import { gatesToRepeat, inCandidate, repeatChecks } from '../../../operations/engine/candidate.js';
import { loadTask, unlessBroken } from '../../../operations/engine/load.js';
import { workdirOf } from '../../../operations/engine/workspace.js';
import { readText, removeFile, replaceFile } from '../../../project/files.js';
import { git } from '../../../system/git.js';
import { pushOrMerge } from '../../../system/push.js';
import { reading, type Run } from '../context.js';
import { runFolder } from '../log.js';

/** Gets out a commit that its own step could not push. */
export class Delivery {
  /** A push is tried every few seconds, and the checks run again only on other code. */
  private checked: { subject: string; fault: string | undefined } | undefined;

  constructor(private readonly run: Run) {}

  private get note(): string {
    return join(runFolder(this.run.project, 'worker'), 'task');
  }

  /** On disk, so that a worker that is killed between a commit and its push makes up for it at its next start. */
  expect(id: string): void {
    replaceFile(this.note, id);
  }

  /** Pushes the commit of the last task, if it made one. Returns why that failed. */
  async deliver(): Promise<string | undefined> {
    const { root } = this.run.project;
    const id = readText(this.note);
    if (!id) return undefined;
    const { branch, isToCome } = await reading(this.run, async (session) => {
      const task = (await session.store.has(id)) ? await unlessBroken(loadTask(session, id)) : undefined;
      const step = task && stepWithAction(task, 'commit');
      if (!step || task.record.slice || task.isElsewhere || (await workdirOf(session, task.record)) !== root) return {};
      if (task.statusOf(step) === 'done') return { branch: task.recordOf(step).branch };
      return { isToCome: task.summary.status === 'open' };
    });
    // A person's approval may yet make the commit, and lose the race to push it.
    if (isToCome) return undefined;
    const push = branch && (await pushOrMerge(root, branch, (commit, upstream) => this.faultIn(id, commit, upstream)));
    if (push && !push.pushed && push.failed) return `The commit of ${id} is not pushed: ${push.reason}`;
    removeFile(this.note);
    return undefined;
  }

  private async faultIn(id: string, commit: string, merged: string): Promise<string | undefined> {
    const subject = `${id} ${await git(this.run.project.root, ['rev-parse', `${commit}^{tree}`])}`;
    if (this.checked?.subject === subject) return this.checked.fault;
    const fault = await reading(this.run, async (session) => {
      const task = await loadTask(session, id);
      if (gatesToRepeat(task).length > 0)
        await inCandidate(task, commit, (candidate) => repeatChecks(task, candidate, { merged }));
      return undefined;
    }).catch((error: unknown) => {
      if (!isError(error, 'gate_failed')) throw error;
      return `${error.message} See ${String(error.details.log)}. Run \`git pull\` here, mend the cause and commit.`;
    });
    this.checked = { subject, fault };
    return fault;
  }
}

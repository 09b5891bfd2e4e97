import assert from 'node:assert/strict';
import { join } from 'node:path';
import { type Answer, doStep, owlArgs, owlProject } from './owl-project.js';

export interface Call {
  command: string;
  bytes: number;
}

/** The calls that take an untroubled `feature` task, with its optional design, to a pushed commit. */
export async function wholeTask(folder: string): Promise<Call[]> {
  const { workspace } = await owlProject(folder, 0);
  const remote = join(folder, 'remote.git');
  workspace.git('init', '--bare', remote);
  workspace.git('remote', 'add', 'origin', remote);
  workspace.git('push', '--set-upstream', 'origin', 'HEAD');

  const calls: Call[] = [];
  let line = 'task create --title Limiter --start';
  for (;;) {
    const { stdout } = workspace.node(owlArgs(line));
    calls.push({ command: line.replace(/ TASK-\w+/, ''), bytes: Buffer.byteLength(stdout) });
    const answer = JSON.parse(stdout) as Answer;
    const { kind, task_id, step_id } = answer.action;
    if (kind === 'done') break;
    assert(task_id && step_id && calls.length < 100, `The task does not finish: ${stdout}`);
    doStep(workspace, answer);
    line = `${kind === 'await_approval' ? 'approve' : 'step complete'} ${task_id} ${step_id} --next`;
  }
  assert.equal(workspace.git('status', '--porcelain'), '');
  assert.match(workspace.git('--git-dir', remote, 'show', '--name-only', '--branches'), /^src\/part-0\.js$/m);
  assert.equal(workspace.git('--git-dir', remote, 'rev-list', '--count', '--branches'), '2');
  return calls;
}

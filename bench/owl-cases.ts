import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import fs from 'fs-extra';
import type { Owl } from '../src/index.js';
import { Case } from './measure.js';
import { doStep, owlArgs, owlProject } from './owl-project.js';
import type { Job } from './peers.js';

export interface OwlCommand {
  name: string;
  /** Which targets apply. A `scan` looks at every task, `first` has only the build's code cache, and `cold` has none. */
  kind: 'read' | 'write' | 'scan' | 'first' | 'cold';
  /** What the peers run beside it. */
  job: Job;
  owl: Case;
}

type Result<Name extends keyof Owl> = Awaited<ReturnType<Owl[Name]>>;

export async function owlCommands(folder: string, size: number): Promise<OwlCommand[]> {
  const { workspace, owl } = await owlProject(folder, size - 1);
  const { id } = (await owl.createTask({ title: 'Limit requests', priority: 1, start: true })).task;
  workspace.commitAll();

  const command = (line: string, settle: (stdout: string) => void, prepare?: () => unknown) =>
    new Case(workspace, async () => {
      await prepare?.();
      return { args: owlArgs(line), settle };
    });
  const offersBrief = (stdout: string) => {
    const { kind, task_id, step_id } = (JSON.parse(stdout) as Result<'next'>).action;
    assert.deepEqual([kind, task_id, step_id], ['dispatch_step', id, 'brief']);
  };
  const showsBrief = (stdout: string) => assert.match(stdout, /"outputs":\[\{"key":"brief"/);
  const listsAll = (stdout: string) => assert.equal((JSON.parse(stdout) as Result<'listTasks'>).total, size);
  const removeCreated = (stdout: string) =>
    workspace.remove(`tasks/${(JSON.parse(stdout) as Result<'createTask'>).task.id}`);
  const forgetCurrent = () => fs.removeSync(workspace.path('.owl/local/current.yaml'));
  let priority = 1;
  const changeTask = () => owl.updateTask({ task: id, priority: ++priority });

  /** Each run completes the step of a new task, which is taken that far first and removed afterwards. */
  const completion = (step: string, expected: string) =>
    new Case(workspace, async () => {
      const task = (await owl.createTask({ title: 'Limit uploads' })).task.id;
      for (;;) {
        const answer = await owl.next({ task, start: true });
        const target = { task, step: answer.action.step_id ?? '' };
        doStep(workspace, answer);
        if (target.step === step) break;
        await (answer.action.kind === 'await_approval' ? owl.approve(target) : owl.completeStep(target));
      }
      const settle = (stdout: string) => {
        const result = JSON.parse(stdout) as Result<'completeStep'>;
        assert.deepEqual([result.changed, result.step.status], [true, expected]);
        workspace.remove(`tasks/${task}`);
        workspace.write('src/part-0.js', code);
      };
      return { args: owlArgs(`step complete ${task} ${step}`), settle };
    });
  const code = workspace.read('src/part-0.js');

  // Each run has an empty cache folder, and leaves the other commands' alone.
  const firstRun = (program = owlArgs(`status ${id}`)) =>
    new Case(workspace, () => ({
      args: program,
      env: { XDG_CACHE_HOME: fs.mkdtempSync(join(workspace.home, 'cache-')) },
      settle: offersBrief,
    }));
  const [bin = '', ...status] = owlArgs(`status ${id}`);
  for (const part of ['bin', 'dist'])
    fs.copySync(join(bin, '../..', part), join(folder, 'elsewhere', part), {
      filter: (path) => basename(path) !== 'cache',
    });

  const rows: [string, OwlCommand['kind'], Job, Case][] = [
    ['`status`', 'read', 'status', command(`status ${id}`, offersBrief)],
    ['`next`', 'read', 'status', command(`next ${id}`, offersBrief)],
    ['`step show`', 'read', 'show', command(`step show ${id} brief`, showsBrief)],
    ['`task create`', 'write', 'create', command('task create --title Work', removeCreated)],
    ['`step complete brief`', 'write', 'complete', completion('brief', 'awaiting_approval')],
    ['`step complete plan`', 'write', 'complete', completion('plan', 'done')],
    ['`step complete implement`', 'write', 'complete', completion('implement', 'done')],
    ['`task list`, after a change', 'scan', 'list', command('task list', listsAll, changeTask)],
    ['`task list`', 'scan', 'list', command('task list', listsAll)],
    ['`next`, choosing a task', 'scan', 'choose', command('next', offersBrief, forgetCurrent)],
    ['`status`, first run', 'first', 'status', firstRun()],
    [
      '`status`, first run of a build for another Node',
      'cold',
      'status',
      firstRun([join(folder, 'elsewhere/bin/owl.cjs'), ...status]),
    ],
  ];
  return rows.map(([name, kind, job, owl]) => ({ name, kind, job, owl }));
}

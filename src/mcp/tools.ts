// Every definition is read by the model in every conversation, so a word here has to earn its place.
import * as owl from '../operations/all.js';
import { decisions } from '../operations/decisions/choices.js';
import { operation } from '../operations/operation.js';
import type { Tool } from './tool.js';

/** `next` without `start`, which changes nothing. */
const card = operation({
  summary: owl.next.summary,
  access: 'reads',
  input: { task: owl.next.input.task },
  run: (session, { task }) => owl.next.run(session, { task }),
});

export const tools: Tool[] = [
  {
    name: 'status',
    description:
      "Read a task's steps (default), its card (the next action), a step's or judge's bundle, an artifact, or its log. In all tools, task defaults to the current one.",
    operations: { status: owl.status, card, bundle: owl.showStep, artifact: owl.readArtifact, log: owl.log },
    usual: 'status',
    inputs: { task: '', step: '', artifact: 'Its key', limit: '' },
  },
  {
    name: 'list',
    description: 'List tasks (default), their tree, what waits for a person, or workflows.',
    operations: { tasks: owl.listTasks, tree: owl.taskTree, inbox: owl.inbox, workflows: owl.listWorkflows },
    usual: 'tasks',
    inputs: { status: '', label: '', parent: '', ready: 'Unclaimed, with work', archived: '', limit: '' },
  },
  {
    name: 'next',
    description:
      'Get the card (action) and follow it. Cards and fixes name CLI commands, and these tools take the same words: "owl step complete T S --next" is step {op:"complete",task:T,step:S,next:true}.',
    operations: { next: owl.next },
    inputs: { task: '', start: 'Also start the step and return its bundle: prompt, templates, rules' },
  },
  {
    name: 'create',
    description: 'Create a task (default), or children of a composite task.',
    operations: { task: owl.createTask, child: owl.createChild },
    usual: 'task',
    inputs: {
      title: '',
      workflow: '',
      variant: 'step=name',
      input: 'name=value',
      priority: '',
      label: '',
      after: 'Tasks to wait for',
      start: 'task: also start the first step',
      parent: 'child',
      from: "child: instead of title, key of the parent's artifact that lists them",
      worktree: 'child: each in its own',
    },
  },
  {
    name: 'write_artifact',
    description: "Save an artifact's whole text. Returns its violations.",
    operations: { write: owl.writeArtifact },
    inputs: { task: '', artifact: "Its key in the bundle's outputs", body: '' },
  },
  {
    name: 'step',
    description:
      'complete hands a step in, runs its gates, and publishes or archives; a failed gate costs an attempt. verify tries the gates at no cost. skip is for optional steps. reopen resets all later steps. fail gives up an attempt.',
    operations: {
      start: owl.startStep,
      complete: owl.completeStep,
      verify: owl.verify,
      skip: owl.skipStep,
      reopen: owl.reopenStep,
      fail: owl.failStep,
    },
    inputs: {
      task: '',
      step: '',
      reason: 'For skip, fail, reopen',
      variant: 'For start',
      next: 'Also start the next, with its bundle',
    },
    reachesOut: true,
  },
  {
    name: 'verdict',
    description: "Judge a step from its bundle. Only for an agent that did not do the step's work.",
    operations: { verdict: owl.judgeStep },
    inputs: {
      task: '',
      step: '',
      verdict: '',
      confidence: 'low goes to a person',
      reviewed: 'What you examined',
      finding: 'Defects: where, what, why',
      next: '',
    },
    reachesOut: true,
  },
  {
    name: 'commit_push',
    description: "Complete the commit step: commit the task's own work, and push it.",
    operations: { commit: owl.commitPush },
    inputs: { task: '', message: '', include: 'Doubtful paths to commit', exclude: 'Paths to leave out', dry_run: '' },
    reachesOut: true,
  },
  {
    name: 'task',
    description:
      "use makes a task the current one. claim reserves it among several agents, and returns a token for later calls. promote merges a finished child's worktree.",
    operations: {
      use: owl.useTask,
      claim: owl.claimTask,
      release: owl.releaseTask,
      promote: owl.promote,
      archive: owl.archive,
      abandon: owl.abandonTask,
      reopen: owl.reopenTask,
    },
    inputs: { task: '', next: 'claim: take any task with work', ttl: 'claim: seconds', reason: '' },
    reachesOut: true,
  },
  {
    name: 'decide',
    description:
      "Ask the user for a person's decision: approve or reject a waiting step, retry a stopped one, waive a gate, accept an edited artifact. You only propose. If it is refused, tell the user the fix and stop.",
    operations: decisions,
    inputs: { task: '', step: '', reason: '' },
    reachesOut: true,
  },
];

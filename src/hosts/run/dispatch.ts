import { dirname } from 'node:path';
import { OwlError } from '../../errors.js';
import { pathOf } from '../../operations/engine/artifact-files.js';
import { workdirOf } from '../../operations/engine/workspace.js';
import { isWithin } from '../../project/containment.js';
import { type Ended, runAgent } from './agent-process.js';
import { actorOf, type Assignment } from './assignment.js';
import { patiently } from './context.js';
import type { Report } from './drivers/driver.js';
import { withOwlOnPath } from './launcher.js';
import { AgentLog } from './log.js';
import type { Turn } from './progress.js';

export type Attempt = Ended & { report: Report };

/** Starts a fresh agent for an assignment, and notes its log and cost in `turn`. */
export async function dispatch(assignment: Assignment, input: object, turn: Turn): Promise<Attempt> {
  const { hold, card, task, step, isJudge, readOnly } = assignment;
  const { run } = hold;
  const { agent, project } = run;
  const cwd = await patiently(run, () => workdirOf(task.session, task.record));
  const tier = card.model_tier ?? step.tier;
  const model = agent.models[tier] ?? card.model;
  // A slice's artifacts and state lie in the main checkout.
  const needed = [
    project.roles.tasks,
    project.roles.local_state,
    ...step.creates.map((key) => dirname(pathOf(task, key))),
  ];
  const folders = needed.filter(
    (folder, at) => ![cwd, ...needed.slice(0, at)].some((outer) => isWithin(outer, folder)),
  );
  const env = {
    ...withOwlOnPath(project, run.options.env),
    OWL_ACTOR: actorOf(assignment),
    OWL_ROLE: isJudge ? 'judge' : readOnly ? 'reader' : 'builder',
    OWL_TASK: task.id,
    OWL_STEP: step.id,
    // Without the token, the claim refuses whatever a reader might still ask of Owl.
    OWL_TOKEN: agent.driver && readOnly ? undefined : hold.token,
    // A host's reader answers in its reply. An agent of the user's own may call Owl in any role.
    OWL_DATABASE_URL: agent.driver && readOnly ? undefined : run.options.env.OWL_DATABASE_URL,
    OWL_MODEL_TIER: tier,
    OWL_MODEL: model,
  };
  // Hosts attach the file that an @ names, and titles and diffs are other people's text.
  const json = JSON.stringify(input);
  const stdin = `${agent.driver ? json.replaceAll('@', '\\u0040') : json}\n`;

  return run.spending.on(task.id === run.task_id ? 1 : run.parallel, async (maxUsd) => {
    const report: Report = { text: '', usd: 0 };
    const log = new AgentLog(project, `${task.id}-${step.id}${isJudge ? '-judge' : ''}`);
    Object.assign(turn, { by: isJudge ? 'judge' : 'builder', log: log.path });
    const job = { label: `${task.id} ${step.id}`, cwd, env, stdin, readOnly, model, folders, maxUsd, log, report };
    try {
      return { ...(await runAgent(run, job)), report };
    } finally {
      if (agent.driver?.reportsCost) turn.usd = report.usd;
    }
  });
}

/** A fault of the host, which says nothing about the work and so costs no attempt. */
export function hostFault({ hold }: Assignment, { ending, exit_code, error, stderr, report }: Attempt) {
  const { name, driver } = hold.run.agent;
  if (ending === 'not_started')
    return new OwlError('agent_failed', `${name} could not be started: ${error ?? ''}`, {
      details: { started: false },
    });
  // A built-in host exits with 0 whatever its model makes of the work.
  const isSound = exit_code === 0 && (!report.error || report.text !== '');
  if (!driver || ending !== 'exited' || isSound || report.limit) return undefined;
  const said = hold.run.redaction.text(report.error ?? stderr).slice(0, 1000) || `exit code ${String(exit_code)}`;
  return new OwlError('agent_failed', `${name} reported an error: ${said}`, { details: { exit_code } });
}

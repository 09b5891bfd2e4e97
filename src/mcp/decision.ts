import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/server';
import { OwlError } from '../errors.js';
import { type Choice, decisions } from '../operations/decisions/choices.js';
import { invalid, invoke, type Operation } from '../operations/operation.js';
import matter from '../operations/oversight/matter.js';
import type { SessionOptions } from '../operations/session.js';
import { showArgv } from '../workflow/gate.js';
import { accountOf } from './account.js';

export type Ask = (form: ElicitRequestFormParams) => Promise<ElicitResult>;

/** Each decision's command, its meaning, and the other answer to the same question. */
const TERMS: Record<Choice, { words: string; effect: string; other?: Choice }> = {
  approve: { words: 'approve', effect: 'the step passes this gate', other: 'reject' },
  reject: { words: 'reject', effect: 'the step goes back to the agent', other: 'approve' },
  retry: { words: 'step retry', effect: 'the step gets new attempts' },
  waive: { words: 'step waive', effect: 'the step is excused from what it failed' },
  accept: { words: 'step accept', effect: "the step's artifacts and checks count as they are now" },
};

const takesReason = (decision: Choice) => (decisions[decision] as Operation).input.reason;

/** The choice is required and has no default, so a host that accepts forms by itself decides nothing. */
function formOf(account: string, choices: Choice[]): ElicitRequestFormParams {
  const effects = choices.map(
    (choice) => `${choice}: ${TERMS[choice].effect}${takesReason(choice)?.required ? ' (needs a reason)' : ''}.`,
  );
  return {
    message: [account, ...effects].join('\n'),
    requestedSchema: {
      type: 'object',
      properties: {
        decision: { type: 'string', title: 'Decision', enum: choices },
        ...(choices.some(takesReason) && { reason: { type: 'string', title: 'Reason' } }),
      },
      required: ['decision'],
    },
  };
}

/** Puts an agent's proposal to the person, and carries out what the person answers. */
export async function decide(op: string, input: Record<string, unknown>, options: SessionOptions, ask?: Ask) {
  const proposed = op as Choice;
  const { reason: given, ...target } = input;
  if (given !== undefined && typeof given !== 'string') throw invalid('"reason" must be text.');
  const shown = await invoke(matter, { ...(target as { step: string }), proposal: proposed }, options);
  const { task_id: task, step_id: step } = shown;
  const { words, other } = TERMS[proposed];
  const reasonFlag = given ? ` ${showArgv(['--reason', given])}` : takesReason(proposed)?.required && ' --reason <why>';
  const command = `owl ${words} ${task} ${step}${reasonFlag ?? ''}`;
  const undecided = (why: string) =>
    new OwlError('human_required', `${why} Nothing was changed.`, {
      fix: `Stop, and tell the user that a person runs: ${command}`,
      details: { task_id: task, step_id: step, command },
    });
  if ((options.env ?? process.env).OWL_RUN) throw undecided('This is an unattended run, with no person to ask.');
  if (!ask) throw undecided('This host cannot put a question to a person.');

  const choices = other ? [proposed, other] : [proposed];
  const answer = await ask(formOf(accountOf(shown, proposed, given), choices)).catch((error: unknown) => {
    throw undecided(`The host returned no usable answer (${(error as Error).message}).`);
  });
  const chosen = choices.find((choice) => answer.action === 'accept' && choice === answer.content?.decision);
  if (!chosen) throw undecided('The person did not decide.');
  const typed = answer.content?.reason;
  const reason = (typeof typed === 'string' && typed.trim()) || (chosen === proposed ? given : undefined);
  if (!reason && takesReason(chosen)?.required) throw undecided(`The person chose "${chosen}", which needs a reason.`);

  const decided = { task, step, seen: shown.seen, ...(takesReason(chosen) && { reason }) };
  return { decision: chosen, reason, ...(await invoke(decisions[chosen] as Operation, decided, options)) };
}
